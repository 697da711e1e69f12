import io
import json

import pytest
from importing.builders import pdf, workbook, zipped

from atwork.errors import AtworkError
from atwork.importing import documents
from atwork.importing.documents.pdf import rejoined

OOXML = "http://schemas.openxmlformats.org"
NAMES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:m="{OOXML}/officeDocument/2006/math" '
    f'xmlns:r="{OOXML}/officeDocument/2006/relationships" xmlns:x="urn:x" '
    f'xmlns:mc="{OOXML}/markup-compatibility/2006"'
)


def read(name, content):
    warnings = []
    content = content if isinstance(content, bytes) else content.encode()
    return " ".join(documents.read_content(name, content, warnings.append).split()), "".join(
        warnings
    )


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def word(paragraph, after="", **parts):
    """The parts' names have `_` for the dot, and are their own ids."""
    links = "".join(
        f'<Relationship Id="{n}" Type="x" Target="{n.replace("_", ".")}"/>' for n in parts
    )
    style = '<w:style w:type="character" w:styleId="S"><w:rPr><w:vanish/></w:rPr></w:style>'
    return zipped(
        {
            "word/document.xml": f"<w:document {NAMES}><w:body><w:p>{paragraph}</w:p>{after}"
            "</w:body></w:document>",
            "word/styles.xml": f"<w:styles {NAMES}>{style}</w:styles>",
            "word/_rels/document.xml.rels": ""
            f'<Relationships xmlns="{OOXML}/package/2006/relationships">{links}</Relationships>',
        }
        | {f"word/{name.replace('_', '.')}": content for name, content in parts.items()}
    )


BOX = f"<w:txbxContent><w:p>{run('Box')}</w:p><w:p>{run('9%')}</w:p></w:txbxContent>"
DRAWN = f"<mc:Choice><w:drawing><x:shape>{BOX}</x:shape></w:drawing></mc:Choice>"
FRACTION = (
    "<m:f><m:num><m:r><m:t>86</m:t></m:r></m:num><m:den><m:r><m:t>4</m:t></m:r></m:den></m:f>"
)
CHART = (
    "<space><p><r><t>Mar</t></r><r><t>gin</t></r></p><bar><ser><cat><v>2026</v></cat><val>"
    '<formatCode>0.0%</formatCode><v>0.09412</v></val></ser><dLbls><showVal val="1"/></dLbls>'
    "</bar></space>"
)
MHT = (
    "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<p>1,2=\n50 =E2=82=AC"
)


@pytest.mark.parametrize(
    ("content", "text", "warning"),
    [
        (
            word(
                run("a")
                + run("7", "<w:vanish/>")
                + run("7", '<w:rStyle w:val="S"/>')
                + run("b", '<w:vanish w:val="0"/>')
            ),
            "ab",
            "hidden text",
        ),
        (
            word(f"{run('a')}<w:r><mc:AlternateContent>{DRAWN}</mc:AlternateContent></w:r>"),
            "a Box 9%",
            "",
        ),
        (
            word(
                f"<w:r><mc:AlternateContent>{DRAWN}<mc:Fallback><w:pict><x:oval>{BOX}</x:oval>"
                "</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
            ),
            "Box 9%",
            "",
        ),
        (
            word(
                f"<m:oMathPara><m:oMath><m:r><m:t>2</m:t></m:r>{FRACTION}</m:oMath></m:oMathPara>"
            ),
            "2 86 / 4",
            "",
        ),
        (
            word(
                '<w:r><w:t>41</w:t><w:br w:type="page"/><w:t>89</w:t><w:cr/><w:t>co</w:t>'
                "<w:softHyphen/><w:t>op</w:t></w:r>"
            ),
            "41 89 coop",
            "",
        ),
        (
            word('<w:r><w:drawing><x:chart r:id="c_xml"/></w:drawing></w:r>', c_xml=CHART),
            "Margin 2026 9.4%",
            "",
        ),
        (
            word(
                '<w:r><w:drawing><x:relIds r:dm="d_xml"/></w:drawing></w:r>',
                d_xml="<d><p><t>Step</t></p></d>",
            ),
            "Step",
            "",
        ),
        (
            word(run("a"), f'<w:altChunk r:id="p_mht"/><w:p>{run("z")}</w:p>', p_mht=MHT),
            "a 1,250 € z",
            "",
        ),
        (
            word(
                '<w:r><w:object><x:OLEObject ProgID="Visio" r:id="o_bin"/></w:object></w:r>',
                o_bin="7",
            ),
            "",
            "'Visio'",
        ),
        (
            word(
                '<w:r><w:object><x:OLEObject DrawAspect="Icon" r:id="o_xlsx"/></w:object></w:r>',
                o_xlsx=workbook(S=[[7]]),
            ),
            "",
            "o.xlsx",
        ),
        (word(f"<x:novel>{run('Lost')}</x:novel>"), "", "4 characters"),
        (word(run("a"), header1_xml=f"<w:hdr {NAMES}>{run('Draft')}</w:hdr>"), "a", "headers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_word(content, text, warning):
    found, warnings = read("a.docx", content)
    assert (found, bool(warnings)) == (text, bool(warning))
    assert warning in warnings


def test_embedding_goes_one_level_deep():
    content = word(run("c"))
    for text in "ba":
        content = word(run(text), '<w:altChunk r:id="p_docx"/>', p_docx=content)
    text, warnings = read("a.docx", content)
    assert (text, "p.docx" in warnings) == ("a b", True)


def open_document(kind, body):
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "text", "style", "table")
    )
    names += ' xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"'
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {setting}/></style:style>'
        for name, setting in (
            ("H", 'text:display="none"'),
            ("R", 'style:text-position="super 58%"'),
        )
    )
    content = (
        f"<office:document-content {names}><office:automatic-styles>{styles}"
        "</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
        "</office:document-content>"
    )
    return zipped(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# A\n", "<!-- 7 -->"]},
        {
            "cell_type": "code",
            "source": "7",
            "metadata": {"jupyter": {"source_hidden": True}},
            "outputs": [
                {"text": ["\x1b[31m41\x1b[0m\n"]},
                {"data": {"text/html": "<style>p{top:7px}</style><td>89</td>", "text/plain": "89"}},
                {"data": {"image/png": "7777", "text/plain": "<Figure size 7x7>"}},
            ],
        },
    ]
}
LATEX = r"""\documentclass[7pt]{article}\geometry{top=7cm}\title{Memo}\newcommand{\ev}{1{,}250}
\begin{document}\maketitle % 7
\section{Value}\label{s7}\$\ev{} at 9\% \cite{a7} \href{http://7}{here} \verb|x%1| \iffalse 7 \fi
\begin{tabular}{lr}41 & 89\end{tabular}\end{document} 7"""


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        (
            "a.odt",
            open_document(
                "text",
                '<text:p>a<text:span text:style-name="H">7</text:span>b<office:annotation>'
                '<text:p>7</text:p></office:annotation> 250<text:span text:style-name="R">3'
                "</text:span></text:p>",
            ),
            "ab 250 3",
        ),
        (
            "a.odp",
            open_document(
                "presentation",
                "<draw:page><draw:frame><draw:text-box><text:p>a</text:p></draw:text-box>"
                "</draw:frame></draw:page>",
            ),
            "a",
        ),
        (
            "a.ods",
            open_document(
                "spreadsheet",
                "<table:table><table:table-row>"
                '<table:table-cell office:value-type="percentage" office:value="0.09412">'
                "<text:p>9.4%</text:p></table:table-cell></table:table-row></table:table>",
            ),
            "9.4%",
        ),
        (
            "a.rtf",
            r"{\rtf1\ansi caf\'e9 {\v 7}{\deleted 7}\v 7\v0 250{\super 3} 10\_20 \\v" + "\\\nb}",
            "café 250 3 10-20 \\v b",
        ),
        (
            "a.html",
            "<title>7</title><style>.h{display:none}@media print{.p{display:none}}"
            ".t{display:none}.t.on{display:block}</style><!-- 7 --><script>7</script><p hidden>7"
            "</p><p class=h>7</p><p style='display: none'>7</p><p class=p>a<b>b</b>"
            "<div class='t on'><p>41</p>89</div>c<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
            "ab 41 89 c1 / 2",
        ),
        ("a.md", "a<!-- 7 -->\n```\n<!-- b -->\n```", "a ``` <!-- b --> ```"),
        ("a.ipynb", json.dumps(NOTEBOOK), "# A 41 89"),
        ("a.tex", LATEX, "Memo Value $1,250 at 9% here x%1 41 89"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_only_what_is_shown(name, content, text):
    assert read(name, content)[0] == text


@pytest.mark.parametrize(
    ("lines", "whole"),
    [
        (
            "perpet-\nual, Termi- \nnal, VALU-\nATION, hyph\xad\nen",
            "perpetual, Terminal, VALUATION, hyphen",
        ),
        ("long-\nterm, long-\ner, market-\nbased", "long-term, longer, market-based"),
        ("cash-\nflow and cash-flow", "cash-flow and cash-flow"),
        ("2020-\n2025, COVID-\n19, non-\nGAAP", "2020-2025, COVID-19, non-GAAP"),
        ("state-of-\nthe-art, e-\nmail", "state-of-the-art, e-mail"),
        ("pre-\nand post, a -\nb", "pre-\nand post, a -\nb"),
    ],
)
def test_words_across_line_ends(lines, whole):
    assert rejoined(lines) == whole


def test_a_pdf_across_pages_and_with_a_typed_box():
    from pypdf import PdfWriter
    from pypdf.annotations import FreeText

    writer, buffer = PdfWriter(io.BytesIO(pdf("termi-", "nal"))), io.BytesIO()
    writer.add_annotation(1, FreeText(text="1,250", rect=(0, 0, 9, 9)))
    writer.write(buffer)
    assert read("a.pdf", buffer.getvalue())[0] == "terminal 1,250"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", "", "Word 97-2003"),
        ("a.pages", "", "Apple Pages"),
        ("a.xls", "", "cannot be read"),
        ("a.ipynb", '{"cells": [1]}', "cannot be read"),
        ("a.ipynb", "[" * 100_000, "nested too deeply"),
        ("a.odt", zipped({"content.xml": "<a>" * 300 + "</a>" * 300}), "depth"),
        ("a.odt", zipped({"content.xml": '<!DOCTYPE a [<!ENTITY e "e">]><a>&e;</a>'}), "entities"),
    ],
    ids=lambda value: str(value)[:9],
)
def test_refusals(name, content, message):
    with pytest.raises(AtworkError, match=message):
        read(name, content)


def test_a_bomb_in_slides_or_in_an_embedded_file_is_refused():
    bomb = zipped({"ppt/slides/slide1.xml": " " * 40_000_000})
    for name, content in (
        ("a.pptx", bomb),
        ("a.docx", word("", '<w:altChunk r:id="p_pptx"/>', p_pptx=bomb)),
    ):
        with pytest.raises(AtworkError, match="200 times"):
            read(name, content)
