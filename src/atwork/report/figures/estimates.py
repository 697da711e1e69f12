"""The coefficient plot and the predicted probabilities."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from atwork.report.figures.canvas import BLUE, MUTED, WIDTH, Canvas, house_style, ink_on, shorten
from atwork.report.results import Row, grouped
from atwork.report.wording import decimal

GUTTER = 26
PANEL = (WIDTH - GUTTER) / 2


@house_style()
def coefficient_plot(terms: Mapping[str, list[Row]], stamp: str) -> str:
    """A panel for each term, with a line for each model that has it."""
    pitch, indent = 12, 118
    corners, height = _pack([len(rows) * pitch + 46 for rows in terms.values()])
    canvas = Canvas(WIDTH, height, stamp)
    for (title, rows), (left, top) in zip(terms.items(), corners, strict=True):
        canvas.text(left, top + 7, shorten(title, PANEL, 9.2), weight="bold")
        axes = canvas.axes(left + indent, top + 16, PANEL - indent - 12, len(rows) * pitch)
        axes.axvline(0, color=MUTED, linewidth=0.6)
        for y, row in enumerate(rows):
            label = shorten(row["label"], indent - 6)
            canvas.text(left, top + 16 + (y + 0.5) * pitch, label, color=MUTED)
            low, high = row["ci_low"], row["ci_high"]
            is_clear = low is not None and low * high > 0
            axes.plot([low, high], [y, y], color=BLUE, linewidth=1.2)
            axes.plot(
                row["estimate"], y, "o", color=BLUE, ms=4.5, mfc=BLUE if is_clear else "white"
            )
        axes.set(ylim=(len(rows) - 0.5, -0.5), yticks=[])
        axes.xaxis.set_major_locator(MaxNLocator(5))
        axes.xaxis.set_major_formatter(lambda x, _: f"{round(x, 12):zg}".replace("-", "−"))
        axes.spines["left"].set_visible(False)
    return canvas.svg()


@house_style()
def probability_plot(panels: Mapping[tuple[str, str], list[Row]], stamp: str) -> str:
    """A panel for each (predictor, model), with a stacked bar for each value."""
    pitch, indent, per_line = 16, 68, 10
    grades = list(dict.fromkeys(row["category"] for rows in panels.values() for row in rows))
    grades.sort(key=lambda grade: _number(grade) or 0)
    shades = colormaps["viridis_r"](np.linspace(0.03, 0.95, len(grades)))
    colours = dict(zip(grades, shades, strict=True))
    bars = [grouped(rows, "value") for rows in panels.values()]
    corners, height = _pack([len(values) * pitch + 44 for values in bars])
    head = 12 + 13 * -(-len(grades) // per_line)
    canvas = Canvas(WIDTH, head + height - 10, stamp)
    canvas.text(0, 6, "Grade", color=MUTED)
    canvas.legend(indent, 2, (Patch(color=c, label=f" {g}") for g, c in colours.items()), per_line)
    for (title, subtitle), values, (left, top) in zip(panels, bars, corners, strict=True):
        top += head
        canvas.text(left, top + 7, shorten(title, PANEL, 9.2), weight="bold")
        canvas.text(left, top + 19, shorten(subtitle, PANEL), color=MUTED)
        for line, (value, rows) in enumerate(values.items()):
            x, y = left + indent, top + 28 + line * pitch
            number = _number(value)
            label = value if number is None or "." not in value else decimal(number, 2)
            canvas.text(x - 5, y + 7, shorten(label, indent - 10), ha="right")
            for row in rows:
                share, colour = row["probability"] or 0, colours[row["category"]]
                width = share * (PANEL - indent)
                canvas.add(Rectangle((x, y), width, pitch - 2, fc=colour, ec="white", lw=0.5))
                if width > 13:
                    text = f"{100 * share:.0f}"
                    canvas.text(x + width / 2, y + 7, text, 7.5, ha="center", color=ink_on(colour))
                x += width
    return canvas.svg()


def _pack(heights: Sequence[float]) -> tuple[list[tuple[float, float]], float]:
    """Each panel goes under the shorter of two columns. Gives their corners, and the height."""
    filled, corners = [0.0, 0.0], []
    for height in heights:
        column = filled.index(min(filled))
        corners.append((column * (PANEL + GUTTER), filled[column]))
        filled[column] += height
    return corners, max(filled)


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
