"""From imported chats to codes, grades and a build, in Chromium, with no file edited by hand."""

import pytest
from browsers import open_chromium, serving
from click.testing import CliRunner
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from studies import build, make_study, query, read_rows

from atwork.cli.main import cli

SCRIPT = "<img src=x onerror=\"document.title='ran'\">"
CHAT = f"""User:
Value the firm. {SCRIPT}
Assistant:
📈 The **rate** is 9.4% here. Growth is slow.

| Item | Value |
|---|---|
| Net debt | 4,189 |
User:
Thanks
Assistant:
You are welcome.
"""
ENTER, DOWN, RIGHT = Keys.ENTER, Keys.ARROW_DOWN, Keys.ARROW_RIGHT


class Screen:
    def __init__(self, browser):
        self.browser = browser

    def text(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText)"
        return "\n".join(self.browser.execute_script(script, selector))

    def wait(self, selector, words):
        WebDriverWait(self.browser, 90, 0.05).until(
            lambda _: words in self.text(selector), f"{selector} never showed {words}"
        )

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def shift(self, *keys):
        ActionChains(self.browser).key_down(Keys.SHIFT).send_keys(*keys).key_up(
            Keys.SHIFT
        ).perform()

    def drag_over(self, first, last):
        start, end = (
            self.browser.find_element(By.XPATH, f"//span[.='{one}']") for one in (first, last)
        )
        drag = ActionChains(self.browser).click_and_hold(start).move_to_element(end)
        drag.move_by_offset(700, 0).release().perform()  # outside the utterance

    def open(self, address, progress):
        self.browser.get(address)
        self.wait("#progress", progress)

    def saved(self):
        self.wait("#saved", "Saved")


@pytest.fixture
def screen():
    with open_chromium() as browser:
        yield Screen(browser)


@pytest.fixture
def study(tmp_path, stand_ins):
    folder = make_study(tmp_path / "study", stand_ins, base=None)
    files = {
        "decomposition": {"outline.txt": "0 Value\n  1 Discount rate\n  2 Debt\n"},
        "transcripts": {"P1.txt": CHAT, "P2.txt": CHAT},
        "reports": {"P1.txt": "We use 9.4%, as one does.", "P2.txt": f"Debt is 4,189. {SCRIPT}"},
    }
    for kind, texts in files.items():
        (tmp_path / kind).mkdir()
        for name, text in texts.items():
            (path := tmp_path / kind / name).write_text(text, "utf-8")
            arguments = ["import", kind, str(path), "--study", str(folder)]
            assert CliRunner().invoke(cli, arguments, catch_exceptions=False).exit_code == 0
    return folder


def codes(study):
    rows = read_rows(study / "seeds" / "codes.csv")
    return [(row["speaker"], row["code"], row["quote"]) for row in rows]


def code_blind(screen, study):
    with serving("code", study, "--coder", "Ann") as address:
        screen.open(address, "0 of 4 read")
        assert screen.text("#badge") == "blind"
        assert SCRIPT in screen.text("article.user")
        assert screen.text("td") == "Net debt\n4,189"
        screen.press(
            "c", "debt", Keys.ESCAPE, "c", "disc", ENTER, ENTER, DOWN, "s", RIGHT, RIGHT, RIGHT
        )
        screen.shift(RIGHT, RIGHT)
        screen.press("c", "Gives a figure", ENTER, SCRIPT, ENTER, "c", "value", ENTER, "u")
        screen.saved()
        assert codes(study) == [
            ("user", "1", ""),
            ("assistant", "1", "📈 The **rate** is 9.4% here."),
            ("assistant", "Gives a figure", "rate** is 9.4%"),
        ]
        assert screen.browser.get_log("browser") == []

    # The server has been killed. The tab keeps what is decided until it is back.
    screen.drag_over("Net debt", "4,189")
    screen.press("debt", ENTER)
    screen.wait("#saved", "not saved yet")
    with serving("code", study, "--coder", "Ann") as again:
        assert again == address
        screen.saved()
        assert codes(study)[3:] == [("assistant", "2", "debt | 4,189")]
        screen.open("about:blank", "")
        screen.open(address, "2 of 4 read")
        assert screen.text(".current h4").startswith("Response 1")
        blind = screen.text("#title")
        screen.press(ENTER, ENTER, ENTER, ENTER)
        screen.wait("#progress", "0 of 4 read")
        accept_a_suggestion(screen, study)
    return blind


def accept_a_suggestion(screen, study):
    screen.wait(".suggestions", "%")
    first, second = screen.text(".suggestions .label").split("\n")[:2]
    screen.press("x", "a")
    assert (screen.text(".rejected .label"), screen.text(".given .label")) == (first, second)
    screen.press(Keys.BACKSPACE, "c", "debt", ENTER, ENTER, "s", ENTER, ENTER, ENTER)
    screen.saved()
    assert codes(study)[4:] == [("user", "2", ""), ("assistant", "2", "")]


def settle(screen, study):
    with serving("code", study, "--coder", "Bo") as address:
        screen.open(address, "0 of 4 read")
        assert screen.text(".chips").strip() == ""
        screen.press("c", "disc", ENTER, ENTER, "s", "c", "value", ENTER, ENTER, ENTER, ENTER, "d")
        screen.wait("#options", "not compared yet")
        screen.press(ENTER)
        screen.wait(".columns h2", "Ann did not\nBo gave it")
        screen.press("a", "u", "x")
        screen.wait(".columns h2", "Ann gave it\nBo did not")
        screen.press("a")
        screen.saved()


def grade(screen, study):
    with serving("grade", study, "--grader", "Gil") as address:
        screen.open(address, "0 of 2 subtasks")
        for number in (1, 2):
            screen.wait("#title", f"Report {number} of 2")
            if "9.4%" in screen.text("main"):
                screen.press("9", "5", "3", "u", "4", "2", "c", "Sound", ENTER, "1", "x", ENTER)
            else:
                assert SCRIPT in screen.text("main")
                screen.press("x", "3", "2", "n", "0", "1", ENTER)
        screen.wait("#alert", "No other report")
        screen.saved()


def test_chats_are_coded_and_graded_on_the_page_and_then_built(screen, study):
    blind = code_blind(screen, study)
    settle(screen, study)
    grade(screen, study)
    assert screen.browser.title == "Gil grades study"
    build(study)

    def values(sql):
        return [tuple(row.values()) for row in query(study, sql)]

    assert values(
        "select participant_id, subtask_id, completeness, output_quality, room_for_improvement,"
        " satisfactory from fct_participant_subtasks where subtask_id != '0' order by all"
    ) == [
        ("P1", "1", 5, 4, 2, 1),
        ("P1", "2", 0, None, None, None),
        ("P2", "1", 0, None, None, None),
        ("P2", "2", 3, 2, None, 0),
    ]
    assert values(
        f"select code from int_codes where participant_id = '{blind}' and speaker = 'assistant'"
        " order by all"
    ) == [("1",), ("2",), ("Gives a figure",)]
    assert values("select code, given_by, settled_as from fct_code_disagreements") == [
        ("0", ["Bo"], False),
        ("2", ["Ann"], True),
    ]
    assert values("select distinct participant_id from int_readings where is_blind") == [(blind,)]
