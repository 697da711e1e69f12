"""Import the small seeds that need no reading, such as coverage.csv, in their own layout."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from atwork.errors import AtworkError
from atwork.importing.draft import Draft
from atwork.importing.table import Cells
from atwork.importing.tables.fields import Form, Reading
from atwork.importing.wording import listing
from atwork.study.cells import yes_or_no
from atwork.study.seeds import LAYOUTS

# The columns whose rows a file gives all of, so that it replaces them together.
OWNERS = {
    "codes": ("participant_id", "coder"),
    "coverage": ("participant_id", "coder"),
    "settlements": LAYOUTS["settlements"].key,
    "codebook": ("code",),
    "dependencies": (),
}


def form(seed: str, *also_required: str) -> Form:
    layout = LAYOUTS[seed]
    return Form(dict.fromkeys(layout.columns, ()), (*layout.required, *also_required), seed)


def add(draft: Draft, reading: Reading) -> None:
    seed = reading.form.name
    columns = reading.columns | reading.own_columns(seed)
    rows: list[Cells] = [
        {name: record.cell(n) or None for name, n in columns.items()} for record in reading.rows()
    ]
    for row in rows if "participant_id" in columns else ():
        row["participant_id"] = draft.roster.of_cell(row["participant_id"] or "")
    merge(draft, seed, rows)


def merge(draft: Draft, seed: str, rows: Sequence[Cells]) -> None:
    table, layout = draft.table(seed), LAYOUTS[seed]
    flags = [row.pop("blind", None) or "" for row in rows]
    given = [name for name in layout.columns if any(name in row for row in rows)]
    held = _grouped(table.rows, OWNERS[seed])
    old: list[Cells] = []
    for owner, theirs in _grouped(rows, OWNERS[seed]).items():
        old += held[owner]
        gone = _grouped(held[owner], given).keys() - _grouped(theirs, given).keys()
        if gone and not draft.replace:
            raise AtworkError(
                f"{seed}.csv has other rows for {listing(filter(None, owner)) or 'this study'} "
                f"({len(gone):,} are not in this file). Give --replace if it supersedes them"
                + (", or --coder NAME if it is another coder's." if seed == "codes" else ".")
            )
    table.swap(old, rows, given)
    if any(map(yes_or_no, flags)) and any(table.tally().values()):
        draft.warn(
            "Imported work never counts as blind. If `atwork code` wrote these rows for this "
            f"study's sample, put them in seeds/{seed}.csv yourself."
        )


def _grouped(rows: Iterable[Cells], key: Sequence[str]) -> Mapping[tuple[str, ...], list[Cells]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row.get(name) or "" for name in key)].append(row)
    return groups
