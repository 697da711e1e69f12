"""One dialogue as a timeline over the decomposition."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from atwork.report.figures.canvas import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    WIDTH,
    Canvas,
    house_style,
    shorten,
)
from atwork.report.results import Row

LEFT, TOP, PITCH, MIN_TURN_WIDTH = 190, 78, 11, 7
BAND = "#dcebf5"
# By speaker, and by whether the other side of the turn lacks the subtask.
MARKS: dict[tuple[str, bool], dict[str, Any]] = {
    ("user", False): {"label": "In the prompt", "marker": "o", "color": INK, "mfc": "white"},
    ("assistant", False): {"label": "In the response", "marker": "o", "color": BLUE},
    ("user", True): {"label": "Unanswered", "marker": "x", "color": ORANGE, "mew": 1.4},
    ("assistant", True): {"label": "Unsolicited", "marker": "^", "color": GREEN},
}


@house_style()
def timeline_plot(
    subtasks: Mapping[str, Row], turns: list[int], mentions: list[Row], stamp: str
) -> str:
    """`mentions` are in the order of the dialogue. A long one makes the figure wider."""
    mentioned = {mention["subtask_id"] for mention in mentions}
    shown = sorted(_with_ancestors(mentioned, subtasks), key=lambda s: subtasks[s]["outline_order"])
    y_of = {name: TOP + (line + 0.5) * PITCH for line, name in enumerate(shown)}
    turn_width = min(max((WIDTH - LEFT - 24) / len(turns), MIN_TURN_WIDTH), 60)
    right, bottom = LEFT + turn_width * len(turns), TOP + PITCH * len(shown)
    x_of = {turn: LEFT + (place + 0.5) * turn_width for place, turn in enumerate(turns)}
    canvas = Canvas(max(WIDTH, right + 24), bottom + 18, stamp)

    places = defaultdict(list)
    entries: dict[str, float] = {}
    for mention in mentions:
        offset = min(0.22 * turn_width, 5) * (-1 if mention["speaker"] == "user" else 1)
        x, name = x_of[mention["turn"]] + offset, mention["subtask_id"]
        places[mention["speaker"], mention["is_alone"]].append((x, y_of[name]))
        if mention["in_frontier"]:
            entries.setdefault(name, x)

    every = -(-(12 + 5 * len(str(turns[-1]))) // turn_width)
    ticks = turns[:: int(every)]
    grid = [(x_of[turn], TOP, x_of[turn], bottom) for turn in ticks]
    canvas.lines(grid + [(LEFT, y, right, y) for y in y_of.values()], color="#eceef0", lw=0.5)
    bands = [(x, y_of[name], right, y_of[name]) for name, x in entries.items()]
    canvas.lines(bands, color=BAND, linewidth=PITCH - 2)
    for kind, style in MARKS.items():
        canvas.marks(places[kind], **{"ms": min(4.5, turn_width / 2), "mew": 0.8, **style})
    for name, y in y_of.items():
        indent = 7 * min(subtasks[name]["depth"], 6)
        label = shorten(subtasks[name]["label"], LEFT - indent - 6, 8)
        canvas.text(indent, y, label, 8, color=INK if name in mentioned else MUTED)
    for y in [TOP - 7, *([bottom + 9] if len(shown) > 25 else [])]:
        canvas.text(LEFT - 8, y, "Turn", ha="right", color=MUTED)
        for turn in ticks:
            canvas.text(x_of[turn], y, str(turn), ha="center", color=MUTED)

    _frontier_size(canvas, list(entries.values()), right)
    handles = [Line2D([], [], linestyle="", ms=5, **style) for style in MARKS.values()]
    canvas.legend(LEFT - 8, 2, [*handles, Patch(color=BAND, label="In the frontier")])
    return canvas.svg()


def _frontier_size(canvas: Canvas, entries: list[float], right: float) -> None:
    floor, height = TOP - 18, 34
    steps = [
        (x, floor - height * size / max(len(entries), 1))
        for size, ends in enumerate(pairwise([LEFT, *entries, right]))
        for x in ends
    ]
    canvas.add(Line2D([x for x, _ in steps], [y for _, y in steps], color=BLUE, lw=1.2))
    canvas.text(LEFT - 8, floor - 12, "Subtasks in the frontier", ha="right", color=MUTED)
    canvas.text(right + 4, steps[-1][1], str(len(entries)), color=BLUE)


def _with_ancestors(names: set[str], subtasks: Mapping[str, Row]) -> set[str]:
    found: set[str] = set()
    for name in names:
        while name is not None and name not in found:
            found.add(name)
            name = subtasks[name]["parent_id"]
    return found
