"""The words in Office's text boxes, diagrams, charts and equations."""

from atwork.importing import files
from atwork.importing.documents.package import (
    Element,
    Package,
    around,
    is_on,
    named,
    replace,
    tag_name,
    value,
)
from atwork.importing.tables.number_formats import display

# What goes before and after each part of an equation, so that their digits stay apart.
EQUATION_MARKS = {
    **{"num": (" ", ""), "den": (" / ", " "), "sup": ("^", " "), "sub": ("_", " ")},
    **{"rad": (" √", " "), "deg": ("", " "), "lim": (" ", " "), "d": ("(", ")"), "br": (" ", "")},
}


def linear(element: Element) -> str:
    """A paragraph or an equation, on one line."""
    name = tag_name(element)
    if name in ("t", "del"):
        return (element.text or "") * (name == "t")
    before, after = EQUATION_MARKS.get(name, ("", ""))
    is_cell = name == "e" and tag_name(element.getparent()) in ("mr", "eqArr", "d")
    gap = " " * (is_cell and element.getnext() is not None)
    inner = "".join(map(linear, element))
    return before + inner + after + gap if inner or name == "br" else ""


def lines(package: Package, part: str) -> list[str]:
    root = package.tree(part)
    for copy in named(root, "Fallback"):
        replace(copy)
    for properties in named(root, "cNvPr"):
        if properties.get("hidden") in ("1", "true"):
            replace(properties.getparent().getparent())
    found = [linear(paragraph) for paragraph in named(root, "p")]
    labels = [one.text or "" for one in named(root, "v") if around(one, "tx", "cat") is not None]
    found += dict.fromkeys(labels)
    for series in named(root, "ser"):
        found += _values_shown(series, package.left_out)
    for chart in named(root, "chart"):
        if value(chart, "id"):
            found += lines(package, package.target(part, chart))
    return list(filter(None, found))


def _values_shown(series: Element, left_out: list[str]) -> list[str]:
    labels = series.find("{*}dLbls")
    labels = series.getparent().find("{*}dLbls") if labels is None else labels
    if labels is None or not is_on(labels.find("{*}showVal")):
        left_out.append("the values that a chart plots without printing them")
        return []
    code = value(labels.find("{*}numFmt[@sourceLinked='0']"), "formatCode")
    return [
        display(float(point.text), code or values.findtext(".//{*}formatCode") or "General")
        for values in named(series, "val", "yVal")
        for point in named(values, "v")
        if point.text and not point.text.startswith("#")
    ]


def of_workbook(package: Package) -> list[str]:
    """What is drawn over the visible sheets."""
    if not any(name.startswith("xl/drawings/") for name in package.parts):
        return []
    found = []
    with files.parsing("an Excel workbook"):
        for sheet in named(package.tree("xl/workbook.xml"), "sheet"):
            if sheet.get("state", "visible") == "visible":
                part = package.target("xl/workbook.xml", sheet)
                for drawing in named(package.tree(part), "drawing"):
                    found += lines(package, package.target(part, drawing))
    return found
