"""The decomposition as an outline of coloured boxes, flowed into columns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from matplotlib import colormaps
from matplotlib.colors import Normalize
from matplotlib.patches import FancyArrowPatch, Rectangle

from atwork.report.figures.canvas import (
    FAINT,
    MUTED,
    ORANGE,
    WIDTH,
    Canvas,
    house_style,
    shorten,
)
from atwork.report.results import Row
from atwork.report.wording import two, whole

PITCH, BOX, INDENT, MARGIN, TOP = 16, 13.5, 11, 20, 28
MAX_INDENTS = 7
ARROW: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 7, "shrinkA": 1, "shrinkB": 1}
ROWS_PER_COLUMN = 30
DARKEST = 0.5  # of the palette, so that dark text reads on every box


@house_style()
def decomposition_diagram(
    subtasks: Mapping[str, Row],
    dependencies: Sequence[tuple[str, str]],
    values: Mapping[str, float],
    title: str,
    stamp: str,
) -> str:
    columns = _columns(list(subtasks.values()))
    width = WIDTH / max(len(columns), 1.5)
    canvas = Canvas(WIDTH, TOP + PITCH * max(map(len, columns)) + 4, stamp)
    place = {
        subtask["subtask_id"]: (column, TOP + (line + 0.5) * PITCH)
        for column, members in enumerate(columns)
        for line, subtask in enumerate(members)
    }
    form = whole if all(isinstance(value, int) for value in values.values()) else two
    scale = Normalize(min(values.values()), max(values.values()))
    palette = colormaps["YlGnBu"]
    canvas.text(0, 9, title, weight="bold")
    canvas.text(186, 9, form(min(values.values())), ha="right", color=MUTED)
    canvas.text(294, 9, form(max(values.values())), color=MUTED)
    for step in range(20):
        canvas.add(
            Rectangle((190 + 5 * step, 4), 5, 10, color=palette(0.05 + DARKEST * step / 19), lw=0)
        )

    follows = defaultdict(list)
    for before, after in dependencies:
        (column, start), (other_column, end) = place[before], place[after]
        if column == other_column:
            x, bend = (column + 1) * width - MARGIN, min(22 / abs(end - start), 0.9)
            curve = f"arc3,rad={-bend if end > start else bend}"
            canvas.add(
                FancyArrowPatch(
                    (x, start), (x, end), connectionstyle=curve, color=ORANGE, lw=0.8, **ARROW
                )
            )
        else:
            follows[after].append(before)

    branches = []
    for name, subtask in subtasks.items():
        column, y = place[name]
        left = column * width + INDENT * min(subtask["depth"], MAX_INDENTS) + 1
        right, value = (column + 1) * width - MARGIN, values.get(name)
        colour = "white" if value is None else palette(0.05 + DARKEST * scale(value))
        canvas.add(Rectangle((left, y - BOX / 2), right - left, BOX, fc=colour, ec=FAINT, lw=0.5))
        after = f" (after {', '.join(follows[name])})" if name in follows else ""
        room = right - left - (8 if value is None else 30)
        after = shorten(after, room / 2)
        size, weight = (8, "normal") if subtask["is_leaf"] else (8.6, "bold")  # bold runs wider
        label = shorten(subtask["label"], room - 4.2 * len(after), size) + after
        canvas.text(left + 4, y, label, 8, weight=weight)
        if value is not None:
            canvas.text(right - 3, y, form(value), 8, ha="right")
        if subtask["parent_id"] is not None:
            parent_column, parent_y = place[subtask["parent_id"]]
            stem, start = left - INDENT / 2, parent_y + BOX / 2 if parent_column == column else TOP
            branches += [(stem, start, stem, y), (stem, y, left, y)]
    canvas.lines(branches, color=MUTED, linewidth=0.5)
    return canvas.svg()


def _columns(subtasks: list[Row]) -> list[list[Row]]:
    """Columns of about equal length, each starting as high in the tree as it can."""
    n_columns = min(-(-len(subtasks) // ROWS_PER_COLUMN), 3)
    length = len(subtasks) // n_columns
    reach = min(length // 4, 12)
    cuts = [
        min(
            range(even - reach, even + reach + 1),
            key=lambda cut: (subtasks[cut]["depth"], abs(cut - even)),
        )
        for even in range(length, length * n_columns, length)
    ]
    return [subtasks[start:end] for start, end in pairwise([0, *cuts, len(subtasks)])]
