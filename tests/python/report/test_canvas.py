from xml.etree import ElementTree

import pytest

from atwork.report.figures.canvas import SVG, Canvas, house_style


@house_style()
def written(text, **style):
    canvas = Canvas(200, 100, stamp="")
    canvas.text(40, 30, text, **style)
    found = ElementTree.fromstring(canvas.svg()).iter(f"{{{SVG}}}text")
    return [(element.text, element.attrib) for element in found]


@pytest.mark.parametrize(
    "style", [{}, {"ha": "right", "color": "#0072b2"}, {"weight": "bold", "style": "italic"}]
)
def test_a_plain_label_is_written_as_matplotlib_would_lay_it_out(style):
    assert written("$1 < $2", **style) == written("$1 < $2", **style, va="baseline") != []
