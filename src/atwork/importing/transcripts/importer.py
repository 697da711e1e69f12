"""Import transcripts, taking from an account's export only the conversations chosen."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.draft import Draft
from atwork.importing.facts import Facts
from atwork.importing.names import folded
from atwork.importing.tables import formats
from atwork.importing.tables.fields import NoTable
from atwork.importing.transcripts import exports, tables, uploads
from atwork.importing.transcripts.conversation import Conversation
from atwork.importing.transcripts.merge import Merger
from atwork.importing.transcripts.pasted import Labels
from atwork.importing.wording import bullets, listing
from atwork.study.cells import fold

MAX_LISTED = 5000


def run(
    draft: Draft,
    paths: Sequence[Path],
    participant: str | None = None,
    conversation: Sequence[str] = (),
    all_conversations: bool = False,
    user_label: Sequence[str] = (),
    assistant_label: Sequence[str] = (),
    append: bool = False,
    drop_codes: bool = False,
    task: str | None = None,
    mapping: Mapping[str, str] | None = None,
    dates: str | None = None,
) -> None:
    arrived: dict[str, list[Conversation]] = defaultdict(list)
    unused, offered = set(conversation), list[str]()
    labels, facts = Labels(user_label, assistant_label), Facts(draft)
    reader = tables.TableReader(draft, facts, labels, folded(mapping), participant, task, dates)
    for (path, owner), found in _read(reader, paths):
        with files.naming(path):
            chosen = found
            if conversation and path.suffix.lower() not in exports.PASTED:
                chosen = _choose(found, conversation, unused)
                offered += map(_line, found)
            elif len(found) > 1 and not all_conversations and not all(c.participant for c in found):
                raise AtworkError(
                    f"it holds {len(found):,} conversations. Choose the study's with "
                    "--conversation ID (once for each), or give --all-conversations:"
                    + bullets(map(_line, found), MAX_LISTED)
                )
            if participant and any(c.participant for c in chosen):
                chosen = [
                    c for c in chosen if fold(c.participant or participant) == fold(participant)
                ]
                if not chosen:
                    raise AtworkError(f"it names its participants, and {participant} is not one.")
            uploads.fill(path, chosen, draft.warn)
            for one in _readable(draft, path, found, chosen, strict=not all_conversations):
                name = participant or one.participant or draft.roster.of_file(owner)
                arrived[draft.roster.admit(name, bool(participant))].append(one)
    if unused:
        raise AtworkError(
            f"No conversation has the id or title {listing(sorted(unused))}. "
            f"Give --conversation one of these:{bullets(offered, MAX_LISTED)}"
        )
    facts.finish()
    merger = Merger(draft, draft.replace, append, drop_codes)
    for who, conversations in arrived.items():
        if all(one.started for one in conversations):
            conversations.sort(key=lambda one: one.started or datetime.min)
        by_task = defaultdict(list)
        for one in conversations:
            by_task[draft.task(one.task or task).key].append(one)
        for theirs in by_task.values():
            merger.merge(who, theirs, draft.task(theirs[0].task or task))
    if merger.renumbered:
        draft.warn(
            f"The turns of {listing(merger.renumbered, limit=5)} were numbered anew, to run on "
            "through their conversations. A sheet of codes must use the numbers in utterances.csv."
        )


def _read(
    reader: tables.TableReader, paths: Sequence[Path]
) -> Iterator[tuple[files.Input, list[Conversation]]]:
    """Give each file's conversations. The parts of an unpacked export count as one file."""
    warn = reader.draft.warn
    for _, group in groupby(
        files.expand(paths, (*exports.SUFFIXES, *formats.SPREADSHEETS), warn),
        key=lambda one: one.path.parent if files.EXPORT_PART.fullmatch(one.path.name) else one.path,
    ):
        parts, found = list(group), []
        for part in parts:
            with files.naming(part.path):
                if not tables.is_table(part.path, reader.mapping):
                    found += exports.read(part.path, reader.labels, warn)
                    continue
                try:
                    found += reader.read(part)
                except NoTable as error:
                    if part.path in paths:
                        raise
                    warn(f"{part.path} was left out: {error}")
        yield parts[0], found


def _choose(
    found: list[Conversation], wanted: Collection[str], unused: set[str]
) -> list[Conversation]:
    chosen = set()
    for name in wanted:
        matches = [one for one in found if one.id == name] or [
            one for one in found if fold(one.title) == fold(name)
        ]
        if len({one.id for one in matches}) > 1:
            raise AtworkError(
                f"several conversations have the title '{name}'. Give --conversation an id:"
                + bullets(map(_line, matches))
            )
        if matches:
            chosen.add(matches[0].id)
            unused.discard(name)
    return [one for one in found if one.id in chosen]


def _readable(
    draft: Draft, path: Path, found: list[Conversation], chosen: list[Conversation], strict: bool
) -> list[Conversation]:
    for one in chosen:
        if not one.fault and not one.utterances():
            one.fault = "it has no prompt or response with text"
    readable = [one for one in chosen if not one.fault]
    for one in chosen:
        if one.fault and (strict or not readable):
            raise AtworkError(
                f"the conversation '{one.id}' cannot be read: {one.fault}. Check that the file "
                "is a chat export, or paste the chat into a text file."
            )
    if broken := [f"'{one.id}' ({one.fault})" for one in found if one.fault]:
        draft.warn(f"{path}: these conversations cannot be read: {listing(broken)}.")
    if others := len(found) - len(readable) - len(broken):
        draft.note(f"{path}: conversations not chosen, of which nothing is stored: {others:,}.")
    return readable


def _line(one: Conversation) -> str:
    day = f"{one.started:%Y-%m-%d}" if one.started else ""
    prompts = sum(row["speaker"] == "user" for row in one.utterances())
    size = f"cannot be read: {one.fault}" if one.fault else f"prompts: {prompts}"
    return "  ".join(filter(None, (one.id, day, one.title, f"({size})")))
