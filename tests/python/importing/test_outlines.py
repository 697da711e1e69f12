import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches

from atwork.errors import AtworkError
from atwork.importing.decomposition import outline

NAMES = ("Data", "Model", "Rate", "Beta", "Growth", "Report")
PARENTS = ["", "", "Model", "Rate", "Model", ""]


@pytest.mark.parametrize(
    "layout",
    [
        "•\t{}|•\t{}|o\t{}|\uf0a7\t{}|o\t{}|•\t{}",
        "● {}|● {}|○ {}|■ {}|○ {}|● {}",
        "1. {}|2. {}|a. {}|i. {}|b. {}|3. {}",
        "I. {}|II. {}|A. {}|1. {}|B. {}|III. {}",
        "(1) {}|(2) {}|  (a) {}|    (i) {}|  (b) {}|(3) {}",
        "1.0 {}|2.0 {}|2.1 {}|2.1.1 {}|2.2 {}|3.0 {}",
        "1.{}|2.{}|2a. {}|- {}|2b. {}|3.{}",
        "Step 1: {}|Step 2: {}|Step 2.1 {}|- {}|Step 2.2 {}|Step 3 - {}",
        "**1. {}**|**2\\. {}:**|- *{}*|  - `{}`|- [{}](x)|__3. {}__",
        "- [ ] {}|- [x] {}|-- {}|--- {}|-- {}|- {}",
        "## 1. **{}**|## 2. {}|### {}|1. {}|### {}|## 3. {}",
        "1. {}|1. {}|   1. {}|      1. {}|   1. {}|1. {}",
        "**{}**|**{}**|{}|- {}|{}|**{}**",
    ],
)
def test_usual_bullets_and_numbers(layout):
    nodes = outline.read(layout.format(*NAMES).replace("|", "\n"), print)
    assert [(n.name, n.parent.name if n.parent else "") for n in nodes] == list(
        zip(NAMES, PARENTS, strict=True)
    )


def test_names_that_resemble_markup_are_whole():
    names = [
        "Plan 2: Rapid growth",
        "net_debt_ratio",
        "a * b * c",
        "3D model",
        "C.V. of 2",
        "Step 2 costs",
    ]
    assert [node.name for node in outline.read("\n".join(names), print)] == names


def test_the_ninth_letter_is_no_numeral():
    nodes = outline.read(
        "1. Top\n" + "\n".join(f"{letter}. Task" for letter in "abcdefghij"), print
    )
    assert {node.parent for node in nodes[1:]} == {nodes[0]}


def test_an_order_among_numbers_that_restart():
    nodes = outline.read("1. A\n   1. B\n   2. C (after 1)\n2. D (after 1)", print)
    assert [[before.name for before in node.after] for node in nodes] == [[], [], ["B"], ["A"]]
    with pytest.raises(AtworkError, match="not a sibling"):
        outline.read("1. A\n1. B\n1. C (after 1)", print)


@pytest.mark.parametrize(
    ("plan", "pairs"),
    [
        ("Plan 1: do 1.1, 1.2 and 1.3 in that order.", "AB BC"),
        ("*Plan 1: 1 and 2, then 3*", "AC BC"),
        ("Plan: 1.1 -> 1.3", "AC"),
        ("Plan 1: do 1.1, 1.2, 1.3 in any order", ""),
        ("Plan 1: do 1.1; if it fails, 1.2", None),
    ],
)
def test_plans(plan, pairs):
    warnings = []
    nodes = outline.read(f"1 Top\n{plan}\n1.1 A\n1.2 B\n1.3 C", warnings.append)
    assert " ".join(b.name + node.name for node in nodes for b in node.after) == (pairs or "")
    assert (len(nodes), len(warnings)) == (4, pairs is None)


def numbered(document, name, level):
    if not (numbering := document.part.numbering_part.element).xpath("w:num[@w:numId=99]"):
        levels = "".join(
            f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
            for n, text in enumerate(["%1.", "%1.%2.", "%1.%2.%3."])
        )
        numbering.insert(
            0,
            parse_xml(
                f'<w:abstractNum {nsdecls("w")} w:abstractNumId="99">{levels}</w:abstractNum>'
            ),
        )
        numbering.append(
            parse_xml(f'<w:num {nsdecls("w")} w:numId="99"><w:abstractNumId w:val="99"/></w:num>')
        )
    place = f'<w:numPr {nsdecls("w")}><w:ilvl w:val="{level}"/><w:numId w:val="99"/></w:numPr>'
    document.add_paragraph(name + " (after 2.1)" * (name == "Growth"))._p.get_or_add_pPr().append(
        parse_xml(place)
    )


def indented(document, name, level):
    document.add_paragraph(name).paragraph_format.left_indent = Inches(level / 2)


@pytest.mark.parametrize(
    "add",
    [
        numbered,
        indented,
        lambda document, name, level: document.add_paragraph("\t" * level + name),
        lambda document, name, level: document.add_heading(name, level + 1),
        lambda document, name, level: document.add_paragraph(
            name, "List Bullet" + ("", " 2", " 3")[level]
        ),
    ],
)
def test_an_outline_in_word(study, add):
    document, buffer = docx.Document(), io.BytesIO()
    for name, level in zip(NAMES, (0, 0, 1, 2, 1, 0), strict=True):
        add(document, name, level)
    document.save(buffer)
    study.run("decomposition", study.file("a.docx", buffer.getvalue()))
    ids = ["1", "2", "2.1", "2.1.1", "2.2", "3"]
    assert study.rows("subtasks", "subtask_id name") == list(zip(ids, NAMES, strict=True))


def test_a_title_in_word_is_the_whole_task(study):
    document, buffer = docx.Document(), io.BytesIO()
    for name, level in (("Value", 0), ("Data", 1), ("Model", 1)):
        document.add_heading(name, level)
    document.save(buffer)
    study.run("decomposition", study.file("a.docx", buffer.getvalue()))
    assert study.rows("subtasks", "parent_id name") == [
        ("", "Value"),
        ("0", "Data"),
        ("0", "Model"),
    ]


def test_a_diagrams_source_is_no_outline(study, refused):
    refused("line 2", "decomposition", study.file("o.md", "```mermaid\ngraph TD\nA --> B\n```\n"))
