"""Each run that is drawn must say truly where it is in the original."""

import lxml.html
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from atwork.workbench.rendering import as_markdown, as_plain

PIECES = [
    *("rate", "1", "9.4%", "$5", "📈", "é", " ", " ", "\n", "\n\n", "\r\n", "\t", "**", "*", "_"),
    *("`", "```", "\n# ", "\n- ", "\n1. ", "\n> ", "|", "\n|-|-|\n", "\\|", "\\*", "&amp;", "["),
    *("](http://rate)", "![", "<b>", "</script>", '"', "\\(", "\\)", "$$", "\\text{<i>}", "\0"),
]
TAGS = {"div", "span", "p", "br", "hr", "a", "em", "strong", "s", "code", "pre", "blockquote"}
TAGS |= {"ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td", "h1", "h2"}


def parsed(html):
    return lxml.html.fragment_fromstring(html, create_parent="div")


def runs(text):
    return [
        (run.text_content(), int(run.get("data-at")), int(run.get("data-to")))
        for run in parsed(as_markdown(text)).iterfind(".//*[@data-at]")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("📈 A **b c** d", [("📈 A ", 0, 4), ("b c", 6, 9), (" ", 9, 9), ("d", 12, 13)]),
        ("[go](http://x/on) on", [("go", 1, 3), (" on", 17, 20)]),
        (
            "|a|b|\n|-|-|\n|b|a\\|b|",
            [("a", 1, 2), ("b", 3, 4), ("b", 13, 14), ("a", 15, 16), ("|b", 17, 19)],
        ),
        ("```py\npy x\n```", [("py x\n", 6, 11)]),
        ("R&amp;D \\*", [("R", 0, 1), ("&", 1, 6), ("D ", 6, 8), ("*", 8, 10)]),
        (
            "So \\(a_1 * b_2\\) costs $5 or $6",
            [("So ", 0, 3), ("a1*b2", 3, 16), (" costs $5 or $6", 16, 31)],
        ),
        ("\\(\\frac{\\)", [("\\(\\frac{\\)", 0, 10)]),
    ],
)
def test_runs_are_where_a_count_by_hand_puts_them(text, expected):
    assert runs(text) == expected


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\\(9.4% + 2\\% = 11.4%\\)", "9.4%+2%=11.4%"),
        ("\\[\n5\n- 4\n=\n1\n\\]", "5−4=1"),
        ("[Assumption]: 9.4%", "[Assumption]: 9.4%"),
        ("|a|b|\n|-|-|\n|P(x|y)|0.93|", "|a|b|\n|-|-|\n|P(x|y)|0.93|"),
        ("> 10. a [b](http://c 'd')\n\n```py\ne\n```", "a b"),
    ],
)
def test_no_word_or_sign_is_hidden(text, shown):
    assert parsed(as_markdown(text)).text_content().strip().startswith(shown)


def test_a_table_a_list_and_a_formula_are_drawn_as_such():
    page = parsed(as_markdown("3. x\n\n|a|\n|-|\n|b|\n\n\\[\n\\frac{1}{2}\n\\]"))
    assert page.find("ol").get("start") == "3"
    assert page.find("table/tbody/tr/td").text_content() == "b"
    assert [part.text_content() for part in page.find(".//mfrac")] == ["1", "2"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
@example(
    "![](http://x/a.png) [a](javascript:b) <img src=x> \\(\\href{http://x}{y}\\style{a:b}{z}\\)"
)
def test_any_text_stays_text_and_its_runs_go_in_order(text):
    page, end_before = parsed(as_markdown(text)), 0
    for element in page.iter():
        assert element.tag in TAGS or element.tag.startswith("m")
        assert not {"href", "src", "style"} & set(element.attrib)
    for run in page.iterfind(".//*[@data-at]"):
        start, end = int(run.get("data-at")), int(run.get("data-to"))
        assert end_before <= start <= end <= len(text)
        is_markup = text[start:end].startswith(("\\", "&", "$$"))
        assert start == end or is_markup or run.text == text[start:end].replace("\0", "\ufffd")
        end_before = end
    assert parsed(as_plain(text)).text_content() == text.replace("\0", "\ufffd")
