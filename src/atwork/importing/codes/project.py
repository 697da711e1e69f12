"""Put a REFI-QDA project's codings on the study's utterances."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.codes import offsets, refi
from atwork.importing.codes.codings import Coded, CodedFile, Coding, excerpt
from atwork.importing.codes.locate import Piece, Transcript, essence
from atwork.importing.draft import Draft, listing
from atwork.importing.participants import FILE_TYPE
from atwork.importing.transcripts import pasted
from atwork.importing.transcripts.merge import Merger

Owners = Callable[[list[str]], dict[str, str]]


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
        try:
            chat, blocks = pasted.read(FILE_TYPE.sub("", source.name), reading.text, labels)
        except AtworkError:
            chat, blocks = None, []
        if chat or coded:
            chats.append((source, reading, chat, blocks))
        else:
            others.append(source.name)
    for one, names in counted.items():
        draft.note(f"{path}: positions were counted as {one} in {listing(names, limit=5)}.")
    if others:
        draft.note(f"{path}: left out, with no codings and no speaker labels: {listing(others)}.")

    whose = owners([source.name for source, *_ in chats])
    documents, merger = defaultdict(list), Merger(draft)
    for source, reading, chat, blocks in chats:
        if name := whose.get(source.name):
            with files.naming(f"source '{source.name}'"):
                who = draft.roster.admit(name) if chat else draft.roster.find(name) or name
            documents[who].append((source, reading, chat, blocks))
    for who, theirs in documents.items():
        if not merger.held[who]:
            merger.merge(who, [chat for _, _, chat, _ in theirs if chat])
        coded_text = Coded(Transcript(merger.held[who]))
        for source, reading, _, blocks in theirs:
            result.unplaced += _place(coded_text, source, reading, blocks, labels)
        if coded_text.codings:
            result.participants[who] = coded_text
    return result


def _place(
    coded: Coded,
    source: refi.Source,
    reading: offsets.Reading,
    blocks: list[pasted.Block],
    labels: pasted.Labels,
) -> Iterator[str]:
    """Add a source's codings, and say which cannot be placed."""
    transcript, text = coded.transcript, reading.text
    blocks = [block for block in blocks if block.text(text).strip()]
    copies = [files.storable(block.text(text)) for block in blocks]
    pairs = transcript.pair([(b.speaker, copy) for b, copy in zip(blocks, copies, strict=True)])

    def pieces(start: int, end: int) -> Iterator[Piece | None]:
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

    read = set(pairs.values()) if blocks else set(range(len(transcript.rows)))
    coders: set[str] = set()
    for selection, (start, end) in zip(source.selections, reading.spans, strict=True):
        if not selection.codings:
            continue
        if blocks:
            placed = list(pieces(start, end))
            reason = "is not in the participant's transcript" if placed else "is in no message"
        else:
            found = transcript.find(pasted.dialogue(text[start:end], labels))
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
