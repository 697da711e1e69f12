import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from importing.builders import case, pdf, word

from atwork.importing.tables.number_formats import display


def test_a_workbook_is_read_as_displayed(study):
    assert "(B6)" in study.run("reports", case("12"))
    assert study.rows("reports", "text") == [
        "Discount rate\t9.4%\nTerminal value\t$4,189\nNet cash\t(1,250)\n"
        "Year\t2022\nUnits\t2,022\nTotal"
    ]


ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (0.1 + 0.2, "General", "0.3"),
        (1 / 3, "General", "0.333333333"),
        (1200, "General", "1200"),
        (-0.001, "0.0", "0.0"),
        (-5, '"$"0', "-$5"),
        (0.5, "#.0#", ".5"),
        (2310000, '$0.00,,"M"', "$2.31M"),
        (4189189, "#,##0,", "4,189"),
        (7.254, "0.00\\x", "7.25x"),
        (-4189.2, ACCOUNTING, "$(4,189.20)"),
        (0, ACCOUNTING, "$-"),
        (-3, "0;[Red]-0", "-3"),
        (5000, "#,##0.00\\ [$€-407]", "5,000.00 €"),
        (12345, "0.00E+00", "1.23E+04"),
        (7, "000", "007"),
        (123456, "000-000", "123-456"),
        (12, '0"%"', "12%"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (1.5, "# ?/?", "1.5"),
        (3, ";;;", ""),
    ],
)
def test_number_formats(value, code, shown):
    assert display(value, code) == shown


@given(st.integers(-(10**12), 10**12))
def test_whole_cents_are_shown_as_python_shows_them(cents):
    assert display(cents / 100, "#,##0.00") == f"{cents / 100:,.2f}"


def test_word_tables_and_tracked_changes(study):
    document, buffer = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Rate\nis ")._p
    for change, tag, text in (("del", "delText", "11%"), ("ins", "t", "9%")):
        run = f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"
        paragraph.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Merged"
    table.cell(1, 0).text, table.cell(1, 1).text = "41", "89"
    document.add_paragraph("Worth 250").add_run("3").font.superscript = True
    document.save(buffer)
    study.run("reports", study.file("P1.docx", buffer.getvalue()))
    assert study.rows("reports", "text") == ["Rate\nis 9%\nMerged\n41\n89\nWorth 250 3"]


def test_a_scan_is_missing_data(study, refused):
    refused("OCR", "reports", study.file("P1.pdf", pdf("")))
    study.file("P2.pdf", pdf("Worth 4,189.", ""))
    output = study.run("reports", study.raw)
    assert "P1.pdf: it has no text layer" in output
    assert "P2.pdf: page 2 has no text layer" in output
    assert study.rows("reports", "participant_id text") == [("P2", "Worth 4,189.")]


def test_a_changed_report_needs_replace(study, refused):
    study.file("P1/report.docx", word("First."))
    study.file("P1/appendix.md", "# More\r\n")
    study.run("reports", study.raw)
    assert "Nothing new" in study.run("reports", study.raw)
    study.file("P1/report.docx", word("Second."))
    refused("--replace", "reports", study.raw)
    study.run("reports", study.raw, "--replace")
    assert study.rows("reports", "participant_id document text") == [
        ("P1", "appendix.md", "# More"),
        ("P1", "report.docx", "Second."),
    ]
