"""The documents, chats and outlines that once were misread or refused."""

import pytest
from studies import FIXTURES

RATE = ["What discount rate should I use?", "Use 9.4% for this firm."]
GROWTH = ["And the growth rate?", "Use 2.5% a year."]
TERMINAL = "What is the terminal value?"
WORTH = "The firm is worth $1,250 million"
MODEL = [("1", "", "Gather data"), ("2", "", "Build model")]
MODEL += [("2.1", "2", "Discount rate"), ("2.2", "2", "Terminal value")]
EXPORTS = ("openwebui", "librechat", "MyActivity", "vscode_chat", "claude_code", "codex")


def case(number, name="*"):
    (path,) = (FIXTURES / "faults" / "imports").glob(f"{number}_*/{name}")
    return path


def spaced(texts):
    return [" ".join(text.split()) for text in texts]


CHATS = [
    ("01", "*", [*RATE, *GROWTH, "Now the debt.", "Debt is 300.", "Now the tax.", "Tax is 21%."]),
    ("03", "*", RATE + GROWTH),
    ("10", "*", [TERMINAL, "It is: TV = 86.25 / 0.069 = 1250 Discount it next."]),
    ("11", "*", [*RATE, *GROWTH, "And tax?", "Use 21%."]),
    ("12", "*", ["Draft the summary.", f"Here it is. {WORTH}."]),
    ("14", "*", RATE + GROWTH),
    ("15", "*", [RATE[0], f"Let me search. {RATE[1]}"]),
    ("16", "*", ["Value the firm.", f"{WORTH}."]),
    (
        "23",
        "*",
        [
            "Research the value of the firm.",
            f"# Valuation report {WORTH} at a WACC of 9.4%.",
            *GROWTH,
        ],
    ),
    (
        "24",
        "*",
        [
            "Here is my draft. Revenue was 480 million in 2025 and margins were 18%.",
            "Revenue of 480 million at 18% gives 86.4 million.",
        ],
    ),
    ("25", "*", [TERMINAL, "It is 1250 million."]),
    *(("35", f"{name}.*", RATE) for name in (*EXPORTS, "sharegpt", "aistudio")),
    ("36", "*", RATE),
    ("40", "*", [RATE[0], f"{RATE[1]} It reflects the debt.", *GROWTH]),
    ("41", "*", RATE + GROWTH),
]


@pytest.mark.parametrize(("number", "name", "expected"), CHATS)
def test_transcripts(study, number, name, expected):
    command = "transcripts", case(number, name), "--participant", "P01", "--all-conversations"
    output = study.run(*command)
    assert spaced(study.rows("utterances", "text")) == expected
    turns = range(1, len(expected) // 2 + 1)
    places = [(str(turn), speaker) for turn in turns for speaker in ("user", "assistant")]
    assert study.rows("utterances", "turn speaker") == places
    assert {"11": "3 reasoning", "15": "1 tool", "01": "4 shared with 'c1'"}.get(
        number, ""
    ) in output
    assert ("Warning" in output) == (number == "25")
    assert "Nothing new" in study.run(*command)


@pytest.mark.parametrize(
    ("number", "user", "assistant"),
    [("40", "You said:", "Claude responded:"), ("41", "User:", "ChatGPT:")],
)
def test_labels_that_are_named(study, number, user, assistant):
    study.run("transcripts", case(number), "--user-label", user, "--assistant-label", assistant)
    assert study.rows("utterances", "text")[2:] == GROWTH


def test_a_logs_fields_are_kept_and_an_empty_response_has_a_warning(study):
    output = study.run("transcripts", FIXTURES / "faults" / "dropped_fields" / "chats.jsonl")
    assert "Warning: A, 'chats': no response with text in turn 2." in output
    assert study.rows("attempts", "participant_id task condition") == [("A", "memo", "gpt4")]
    assert study.rows("utterances", "task sent_at")[0] == ("memo", "2026-03-04 10:00:00.000Z")


@pytest.mark.parametrize(
    ("number", "name", "expected"),
    [
        ("07", "*", "The total value is 1,250 million."),
        ("08", "*", "Valuation report The firm is worth 1,250 million."),
        ("09", "*", "The results are below. Enterprise value 1250"),
        ("17", "*", "The terminal value uses perpetual growth."),
        ("47", "*.csv", "Item Value Enterprise value 1250"),
        ("47", "*.xls", "Rate 9.4% 1,251"),
        *(("47", f"*.{end}", "Enterprise value 1250") for end in ("html", "rtf", "ipynb", "tex")),
    ],
)
def test_reports(study, number, name, expected):
    assert "Warning" not in study.run("reports", case(number, name))
    assert spaced(study.rows("reports", "text")) == [expected]
    assert study.rows("reports", "participant_id") == ["P01"]


def test_slides_without_what_is_not_on_them(study):
    output = study.run("reports", case("47", "*.pptx"))
    assert study.rows("reports", "text") == ["Title 0\nBody\nTwo\nThree\nGROUP\nS\nA\nB"]
    for what in ("hidden text", "hidden slides", "speaker notes", "a chart plots"):
        assert what in output


@pytest.mark.parametrize("number", ["20", "26", "49"])
def test_outlines(study, number):
    assert "Warning" not in study.run("decomposition", case(number))
    assert study.rows("subtasks", "subtask_id parent_id name") == MODEL


def test_plans_are_order(study):
    study.run("decomposition", case("19"))
    assert study.rows("subtasks", "subtask_id") == ["0", "1", "2", "2.1", "2.2"]
    assert study.rows("dependencies", "before_id after_id") == [("1", "2"), ("2.1", "2.2")]
