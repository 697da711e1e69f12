"""Figures laid out in points from the top left, and saved as compact SVG whose text stays text."""

import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from atwork.report.wording import stamp_label

WIDTH = 660
INK, MUTED, FAINT = "#1f2933", "#66707a", "#c9ced4"
BLUE, ORANGE, GREEN = "#0072b2", "#d55e00", "#009e73"
FONT_SIZE = 8.5
STAMP_HEIGHT = 12
PLAIN_STYLES = {"color", "ha", "style", "weight"}
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "atwork",
    "text.parse_math": False,  # a user's $ is a dollar sign
    "text.color": INK,
    "font.size": FONT_SIZE,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
    "path.simplify": False,
}
# Matplotlib measures text in DejaVu Sans. These are narrower, so what fitted still fits.
FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
SVG = "http://www.w3.org/2000/svg"
ElementTree.register_namespace("", SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


class _Label(Text):
    """The browser aligns a plain line, so Matplotlib need not measure it, which is slow."""

    def draw(self, renderer: Any) -> None:
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        x, y = self.get_transform().transform(self.get_position())
        top = renderer.get_canvas_width_height()[1]
        renderer.draw_text(
            pen, x, top - y, self.get_text(), self.get_fontproperties(), 0, mtext=self
        )


class Canvas:
    def __init__(self, width: float, height: float, stamp: str) -> None:
        self.width, self.height = width, height + STAMP_HEIGHT * bool(stamp)
        self.figure = Figure(figsize=(self.width / 72, self.height / 72), dpi=72)
        flip = Affine2D().scale(1, -1).translate(0, self.height).scale(1 / 72)
        self.points = flip + self.figure.dpi_scale_trans
        if stamp:
            self.text(0, self.height - 5, stamp_label(stamp), color=MUTED, style="italic", size=7.5)

    def text(self, x: float, y: float, text: str, size: float = FONT_SIZE, **style: Any) -> None:
        """`y` is the middle of the line."""
        is_plain = text and "\n" not in text and style.keys() <= PLAIN_STYLES
        self.add((_Label if is_plain else Text)(x, y + 0.35 * size, text, size=size, **style))

    def add(self, artist: Any) -> None:
        artist.set_transform(self.points)
        self.figure.add_artist(artist)

    def lines(self, segments: Any, **style: Any) -> None:
        """Rows of (x0, y0, x1, y1), as one path: thousands of elements would slow the page."""
        ends = np.asarray(segments, float).reshape(-1, 4)
        if len(ends):
            xs, ys = np.c_[ends, np.full((len(ends), 2), np.nan)].reshape(-1, 2).T
            self.add(Line2D(xs, ys, **{"solid_capstyle": "butt", **style}))

    def marks(self, places: Sequence[tuple[float, float]], **style: Any) -> None:
        if places:
            self.add(Line2D(*np.transpose(places), linestyle="", **style))

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = self.height - top - height
        box = (left / self.width, bottom / self.height, width / self.width, height / self.height)
        return self.figure.add_axes(box)

    def legend(self, x: float, y: float, handles: Iterable[Any], columns: int = 10) -> None:
        self.figure.legend(
            handles=list(handles),
            loc="upper left",
            bbox_to_anchor=(x, y),
            bbox_transform=self.points,
            ncols=columns,
            borderpad=0,
            borderaxespad=0,
            handlelength=1.3,
            handletextpad=0.5,
            columnspacing=1.2,
        )

    def svg(self) -> str:
        saved = io.StringIO()
        self.figure.savefig(saved, format="svg", metadata={"Date": None})
        root = ElementTree.fromstring(saved.getvalue())
        root[:] = [child for child in root if child.tag != f"{{{SVG}}}metadata"]
        root.set("font-family", FONTS)
        for element in root.iter():
            element.tail = None
            if len(element):
                element.text = None
            if element.tag == f"{{{SVG}}}g":
                element.attrib.pop("id", None)  # they would repeat between the page's figures
            for name, value in list(element.attrib.items()):
                if name in ("d", "x", "y"):
                    value = re.sub(r"\d+\.\d{2,}", lambda n: f"{float(n[0]):.1f}", value)
                    element.set(name, re.sub(r"\s*([A-Za-z])\s*", r"\1", value))
                elif name == "style":
                    element.set(name, re.sub(r"font-family:[^;]*;? ?", "", value))
                elif name == "transform" and re.match(r"rotate\(-?0 ", value):
                    del element.attrib[name]
        return ElementTree.tostring(root, encoding="unicode")


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # The reader's fonts draw the text, so a glyph that Matplotlib's font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def shorten(text: str, room: float, size: float = FONT_SIZE) -> str:
    """One line of about `room` points at most."""
    text, used = re.sub(r"[^\S ]", " ", text), 0.0
    for position, letter in enumerate(text):
        is_wide = letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF"
        ems = (
            1 if is_wide else 0.3 if letter in " .,:'fijlrt" else 0.7 if letter.isupper() else 0.56
        )
        used += ems * size
        if used > room:
            return text[: max(position - 1, 1)].rstrip() + "…"
    return text


def ink_on(colour: Any) -> str:
    """Whichever of dark and white reads better on the colour."""
    luminance = np.power(to_rgb(colour), 2.2) @ [0.2126, 0.7152, 0.0722]
    return INK if luminance > 0.22 else "white"
