"""Put a REFI-QDA project's codings on the study's utterances."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.codes import headings, offsets, refi
from atwork.importing.codes.codings import Coded, CodedFile, Coding, excerpt
from atwork.importing.codes.locate import Piece, Transcript, essence
from atwork.importing.draft import Draft
from atwork.importing.participants import FILE_TYPE
from atwork.importing.transcripts import pasted
from atwork.importing.transcripts.conversation import Conversation
from atwork.importing.transcripts.merge import Merger
from atwork.importing.transcripts.places import place
from atwork.importing.wording import listing

Owners = Callable[..., dict[str, str]]


class Chat(NamedTuple):
    """A source, as a pasted conversation or as a document that atwork exported, or as neither."""

    source: refi.Source
    reading: offsets.Reading
    blocks: list[pasted.Block]
    conversation: Conversation | None = None
    exported: headings.Document | None = None


def read(
    draft: Draft,
    path: Path,
    owners: Owners,
    labels: pasted.Labels,
    convention: offsets.Convention | None,
) -> CodedFile:
    project = refi.read(path)
    result = CodedFile(list(project.codes.values()))
    for where, count in (+project.left_out).items():
        draft.warn(f"{path}: codings {where} were left out: {count:,}.")
    readings = offsets.read(project.sources, project.origin, convention)
    counted, chats, others = defaultdict(list), [], []
    for source, reading in zip(project.sources, readings, strict=True):
        coded = any(selection.codings for selection in source.selections)
        if coded:
            counted[reading.convention].append(source.name)
            if reading.doubt:
                draft.warn(
                    f"{path}, source '{source.name}': {reading.doubt}. Read its quotes in "
                    "codes.csv, and give --offsets with --replace if they are shifted."
                )
        chat = _chat(source, reading, labels)
        if chat.blocks or coded:
            chats.append(chat)
        else:
            others.append(source.name)
    for one, names in counted.items():
        draft.note(f"{path}: positions were counted as {one} in {listing(names, limit=5)}.")
    if others:
        draft.note(f"{path}: left out, with no codings and no speaker labels: {listing(others)}.")

    ids = {chat.source.name for chat in chats if chat.exported}
    whose = owners([chat.source.name for chat in chats], ids)
    documents, merger = defaultdict(list), Merger(draft)
    for chat in chats:
        if name := whose.get(chat.source.name):
            with files.naming(f"source '{chat.source.name}'"):
                who = draft.roster.admit(name) if chat.blocks else draft.roster.find(name) or name
            documents[who].append(chat)
    if new := [
        who
        for who, theirs in documents.items()
        if not merger.held[who] and any(chat.exported for chat in theirs)
    ]:
        draft.warn(
            f"The transcripts of {listing(new, limit=5)} came without times, attachments and "
            "coverage. A coder counts as having read all of any that they coded."
        )
    for who, theirs in documents.items():
        if not merger.held[who]:
            _add_transcript(merger, who, theirs)
        coded_text = Coded(Transcript(merger.held[who]))
        for chat in theirs:
            result.unplaced += _place(coded_text, chat, labels)
        if coded_text.codings:
            result.participants[who] = coded_text
    return result


def _chat(source: refi.Source, reading: offsets.Reading, labels: pasted.Labels) -> Chat:
    if exported := headings.read(reading.text):
        blocks = [
            pasted.Block(place(row)[1], spans=[(start, end)])
            for row, _, start, end in exported.sections
        ]
        return Chat(source._replace(name=exported.participant), reading, blocks, None, exported)
    try:
        conversation, blocks = pasted.read(FILE_TYPE.sub("", source.name), reading.text, labels)
    except AtworkError:
        return Chat(source, reading, [])
    return Chat(source, reading, blocks, conversation)


def _add_transcript(merger: Merger, who: str, chats: list[Chat]) -> None:
    """An exported transcript keeps its turns and tasks, and any pasted ones follow it."""
    sections = [section for chat in chats if chat.exported for section in chat.exported.sections]
    rows = [section.utterance | {"participant_id": who} for section in sections]
    if len(set(map(place, rows))) < len(rows):
        raise AtworkError(
            f"it holds the same turns of {who} twice. If these are two people, add both ids to "
            "participants.csv first; otherwise delete the copy from the project."
        )
    merger.draft.table("utterances").rows += rows
    merger.held[who] = rows
    merger.merge(who, [chat.conversation for chat in chats if chat.conversation])


def _place(coded: Coded, chat: Chat, labels: pasted.Labels) -> Iterator[str]:
    """Add a source's codings, and say which cannot be placed."""
    source, reading, blocks, _, exported = chat
    transcript, text = coded.transcript, reading.text
    blocks = [block for block in blocks if block.text(text).strip()]
    copies = [files.storable(block.text(text)) for block in blocks]
    pairs = transcript.pair([(b.speaker, copy) for b, copy in zip(blocks, copies, strict=True)])
    exact = exported.positions_in(transcript) if exported else None

    def pieces(start: int, end: int) -> Iterator[Piece | None]:
        if exported and exact:
            for piece in exported.pieces(start, end):
                yield piece._replace(utterance=exact[piece.utterance])
            return
        for number, block in enumerate(blocks):
            if block.spans[-1][1] <= start or end <= block.spans[0][0]:
                continue
            if not essence(quote := files.storable(block.text(text, start, end))):
                continue
            if number in pairs:
                at = len(block.text(text, 0, end).strip()) - len(quote)
                yield transcript.within(pairs[number], copies[number], quote, max(at, 0))
            else:
                found = [
                    one[0]
                    for one in transcript.find(quote)
                    if len(one) == 1 and transcript.places[one[0].utterance][1] == block.speaker
                ]
                yield found[0] if len(found) == 1 else None

    read = set(exact or (pairs.values() if blocks else range(len(transcript.rows))))
    coders: set[str] = set()
    for selection, (start, end) in zip(source.selections, reading.spans, strict=True):
        if not selection.codings:
            continue
        if blocks or exact:
            placed = list(pieces(start, end))
            reason = "is not in the participant's transcript" if placed else "is in no message"
        else:
            found = pasted.locate(text[start:end], labels, transcript.find)
            found = transcript.settle(found, text[:start], text[end:])
            placed = list(found[0]) if len(found) == 1 else []
            reason = (
                "has no one place in a transcript, and its source has no speaker labels "
                "(see --user-label and --assistant-label)"
            )
        if not placed or None in placed:
            yield f"source '{source.name}': {excerpt(text[start:end])} {reason}"
            continue
        for piece in filter(None, placed):
            read.add(piece.utterance)
            coded.codings += [Coding(code, coder, piece) for code, coder in selection.codings]
        coders.update(coder for _, coder in selection.codings)
    turns = [transcript.places[utterance][0] for utterance in read]
    for coder in coders:
        coded.turns[coder].update(range(min(turns), max(turns) + 1))
