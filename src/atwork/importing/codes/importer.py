"""Import codings, one coder's work on one participant at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import files, seed_files
from atwork.importing.codes import offsets as positions
from atwork.importing.codes import project, quotation_sheet, refi, turn_sheet, vocabulary
from atwork.importing.codes.codings import Coded, CodedFile
from atwork.importing.codes.locate import quoted_span
from atwork.importing.codes.readings import Readings
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft
from atwork.importing.names import Judges, folded
from atwork.importing.table import Cells
from atwork.importing.tables import fields, formats
from atwork.importing.transcripts.pasted import Labels
from atwork.importing.transcripts.places import covers, place, spans
from atwork.importing.wording import bullets, listing
from atwork.study.cells import fold

SUFFIXES = (*refi.SUFFIXES, *formats.SPREADSHEETS)
SETTLEMENTS = seed_files.form("settlements")
FORMS = (
    turn_sheet.FORM,
    quotation_sheet.FORM,
    seed_files.form("coverage"),
    seed_files.form("codebook"),
)
NO_TABLE = (
    "no sheet says where its codes belong. It needs the columns Document and Quotation, or "
    'Participant and Turn: name them with --map "HEADER=document", quote, participant_id or turn. '
    "Or export the project as a .qdpx."
)


def run(
    draft: Draft,
    paths: Sequence[Path],
    participant: str | None = None,
    coder: str | None = None,
    mapping: Mapping[str, str] | None = None,
    user_label: Sequence[str] = (),
    assistant_label: Sequence[str] = (),
    offsets: str | None = None,
    skip_unplaced: bool = False,
) -> None:
    labels, meanings = Labels(user_label, assistant_label), folded(mapping)
    coder = coder and Judges(draft.table("codes").by("coder"), {}, draft.warn).admit(coder)
    convention = positions.parse(offsets) if offsets else None
    owners = partial(_owners, draft, participant, meanings)
    options = turn_sheet.Options(participant, coder, meanings, labels, skip_unplaced)
    done: dict[tuple[str, str], set[int]] = defaultdict(set)
    before = Readings(draft)
    for path, _ in files.expand(paths, SUFFIXES, draft.warn):
        with files.naming(path):
            if path.suffix.lower() in refi.SUFFIXES:
                found = project.read(draft, path, owners, labels, convention)
            elif readings := _quotation_sheets(draft, path, options):
                found = quotation_sheet.read(draft, path, readings, owners, labels, meanings)
            else:
                continue
            if found.unplaced and not skip_unplaced:
                raise AtworkError(
                    "these quotations cannot be placed. Mend them, or give --skip-unplaced to "
                    f"import the rest:{bullets(found.unplaced)}"
                )
            if found.unplaced:
                draft.warn(f"{path}: left out:{bullets(found.unplaced, len(found.unplaced))}")
            _import(draft, path, found, coder, meanings, done)
    before.mend()


def _quotation_sheets(
    draft: Draft, path: Path, options: turn_sheet.Options
) -> list[fields.Reading]:
    """Import a file's other tables, and give those whose quotations must be found."""
    readings = [
        one
        if "coder" in one.columns
        else fields.fit(one.table, [SETTLEMENTS], options.mapping) or one
        for one in fields.read(path, FORMS, options.mapping, draft.warn, NO_TABLE)
    ]
    _check_coders(readings, options.coder)
    for reading in readings:
        # Any sheet of codes may have these seeds' few columns.
        if reading.form.name in ("coverage", "codebook") and (
            reading.others and reading.form.name not in path.stem.lower()
        ):
            raise fields.lacking(NO_TABLE, [reading.table])
        if reading.form.name:
            seed_files.add(draft, reading)
    if by_turn := [reading for reading in readings if reading.form is turn_sheet.FORM]:
        turn_sheet.add(draft, path, by_turn, options)
    return [reading for reading in readings if reading.form is quotation_sheet.FORM]


def _check_coders(readings: list[fields.Reading], coder: str | None) -> None:
    """Two coders' sheets would pass for one coder's, who gave every code that either did."""
    sheets = defaultdict(list)
    for reading in readings:
        headers = tuple(fields.words(one.text) for one in reading.table.headings)
        if {"probability", "chosen"} <= {*headers}:
            raise AtworkError("it holds suggestions. To accept them, use `atwork code`.")
        is_atlas = reading.is_headed("quote", "quotation content")  # it has a sheet for each code
        if not (coder or is_atlas or reading.form.name or "coder" in reading.columns):
            whose = reading.columns.get("participant_id", reading.columns.get("document"))
            for who in {record.cell(whose) for record in reading.table.peek()} - {""}:
                sheets[headers, who].append(reading.table.sheet.title)
    for titles in sheets.values():
        if titles[1:]:
            raise AtworkError(
                f'the sheets {listing(titles, limit=5)} name no coder. Give --map "Sheet=coder" if '
                "each is one coder's, or --coder NAME if all are one's."
            )


def _owners(
    draft: Draft,
    participant: str | None,
    mapping: Mapping[str, str],
    documents: list[str],
    ids: Collection[str] = (),
) -> dict[str, str]:
    """Say whose each document is. With several, `participant` chooses among them.

    The names in `ids` are participants' ids, and not the names of files.
    """
    whose = {}
    for name in documents:
        with files.naming(f"document '{name}'"):
            if participant and len(set(documents)) == 1:
                whose[name] = draft.roster.admit(participant, typed=True)
            elif meant := mapping.get(fold(name)):
                whose[name] = draft.roster.admit(meant, typed=True)
            elif name in ids:
                whose[name] = name
            else:
                whose[name] = draft.roster.of_file(name, f'--map "{name}=ID"')
    chosen = {name: who for name, who in whose.items() if fold(who) == fold(participant or who)}
    if whose and not chosen:
        raise AtworkError(
            f"none of its documents is named for {participant}. Give "
            f'--map "DOCUMENT={participant}" for each that is theirs: {listing(documents)}.'
        )
    return chosen


def _import(
    draft: Draft,
    path: Path,
    found: CodedFile,
    coder: str | None,
    mapping: Mapping[str, str],
    done: dict[tuple[str, str], set[int]],
) -> None:
    codings = [coding for coded in found.participants.values() for coding in coded.codings]
    ids = vocabulary.resolve(draft, found.codes, {coding.code for coding in codings}, mapping)
    if coder and len(named := {coding.coder for coding in codings}) > 1:
        draft.warn(f"{path}: the codings of {listing(sorted(named))} now all count as {coder}'s.")
    held, counts = draft.table("codes").by("participant_id"), Counter[str]()
    for who, coded in found.participants.items():
        turns: dict[str, set[int]] = defaultdict(set)
        for name, read in coded.turns.items():
            turns[coder or name] |= read
        for name, rows in _rows(who, coded, ids, coder).items():
            theirs = [row for row in held[who] if (row.get("coder") or "") == name]
            if name and not theirs:
                theirs = _claim(held[who], rows)
            old = [row for row in theirs if place(row, "codes")[0] in turns[name]]
            _merge(draft, coded, old, rows, same_import=bool(done[who, name] & turns[name]))
            _cover(draft, who, name, coded, turns[name], first=not theirs)
            done[who, name] |= turns[name]
            counts[name or "no named coder"] += len(rows)
    by_coder = listing(f"{count:,} by {name}" for name, count in counts.items())
    draft.note(f"{path}: codings of {listing(found.participants) or 'nobody'}: {by_coder or 0}.")


def _rows(
    who: str, coded: Coded, ids: Mapping[Code, str], coder: str | None
) -> dict[str, list[Cells]]:
    rows = defaultdict(list)
    for piece, code, name in sorted(
        {(c.piece, ids[c.code], coder or c.coder) for c in coded.codings}
    ):
        turn, speaker = coded.transcript.places[piece.utterance]
        row: Cells = {"participant_id": who, "turn": str(turn), "speaker": speaker, "code": code}
        if not piece.is_whole:
            row |= {"quote": coded.transcript.quote(piece), "quote_start": str(piece.start)}
        rows[name].append(row | {"coder": name or None})
    return rows


def _claim(held: list[Cells], new: list[Cells]) -> list[Cells]:
    """Name the coder of codings imported earlier without one, or they would agree with a copy."""
    unnamed = [row for row in held if not row.get("coder")]
    before, after = (
        {(place(row, "codes"), row["code"], row.get("quote")) for row in rows}
        for rows in (unnamed, new)
    )
    if before != after:
        return []
    for row in unnamed:
        row["coder"] = new[0]["coder"]
    return unnamed


def _merge(
    draft: Draft, coded: Coded, old: list[Cells], new: list[Cells], same_import: bool
) -> None:
    texts = dict(zip(coded.transcript.places, coded.transcript.texts, strict=True))

    def identity(row: Cells) -> tuple[object, ...]:
        spot = place(row, "codes")
        return spot, row["code"], quoted_span(texts.get(spot, ""), row)

    before, after = set(map(identity, old)), set(map(identity, new))
    gone = [row for row in old if identity(row) not in after]
    who, coder = new[0]["participant_id"], new[0]["coder"] or "no named coder"
    if same_import and before != after:
        raise AtworkError(
            f"another of these files also codes {who} as {coder}. Import each coder's file by "
            "itself, with --coder NAME."
        )
    # Without a name, more codings may as well be a second coder's as a later export.
    if (gone or (old and before != after and not new[0]["coder"])) and not draft.replace:
        raise AtworkError(
            f"the study has other codings of {who} by {coder} ({len(gone):,} are not in this "
            "file). Give --replace if this file supersedes them, or --coder NAME if it is "
            "another coder's."
        )
    draft.table("codes").swap(gone, [row for row in new if identity(row) not in before], ["quote"])


def _cover(draft: Draft, who: str, coder: str, coded: Coded, turns: set[int], first: bool) -> None:
    """Record it when a coder's documents are only part of a transcript."""
    table, everything = draft.table("coverage"), {turn for turn, _ in coded.transcript.places}
    rows = [row for row in table.by("participant_id")[who] if row["coder"] == coder]
    if not rows and (not first or everything <= turns):
        return
    if not coder:
        draft.warn(f"Only part of {who}'s transcript was coded. Give --coder NAME to record that.")
        return
    # Where the seed speaks of these turns already, the researcher's account stands.
    spots = [spot for spot in coded.transcript.places if spot[0] in turns]
    if not any(covers(row, spot) for row in rows for spot in spots):
        table.rows += [{"coder": coder, "participant_id": who, **span} for span in spans(turns)]
