"""Odd but real participants, side by side in one study so that one build serves."""

import random

import pytest
from studies import build, make_study, query

WORDS = ["the", "of", "and", "rate", "value", "growth", "debt", "model", "report"]
GERMAN = "Der Umsatz des Unternehmens stieg deutlich, weil mehr Kunden teure Geräte kauften. " * 5
CHINESE = "公司的收入在过去三年里显著增长因为更多客户购买了设备。" * 5


def prose(n, seed=0):
    return " ".join(random.Random(seed).choices(WORDS, k=n))


@pytest.fixture(scope="module")
def odd(tmp_path_factory, stand_ins):
    utterances, codes = [], []

    def say(person, turn, speaker, text, *subtasks):
        where = {"participant_id": person, "turn": turn, "speaker": speaker}
        utterances.append(where | {"text": text})
        codes.extend(where | {"code": f"s{subtask}"} for subtask in subtasks)

    reports = {
        "long_report": prose(100_000),
        "one_word": "Debt",
        "empty": " ",
        "german": GERMAN,
        "chinese": CHINESE,
    }
    reports |= {
        "prompts_only": prose(200),
        "uncoded": prose(1980),
        "control": prose(20_170),
        "chatty": prose(40),
    }
    for person in ("long_report", "one_word", "empty", "no_report", "gone"):
        say(person, 1, "assistant", f"Debt matters. {prose(60, 1)}", 1)
    say("german", 1, "assistant", GERMAN, 1)
    say("chinese", 1, "assistant", CHINESE, 1)
    say("prompts_only", 1, "user", "null", 1, 2)
    say("prompts_only", 1, "assistant", prose(30))
    say("uncoded", 1, "assistant", prose(30))
    for turn in range(1, 1001):
        say("chatty", turn, "user", "More?", 2 * turn - 1, 2 * turn - 2)
        say("chatty", turn, "assistant", prose(8, turn), turn % 20)
    for turn in range(1, 8):
        say("diffuse", turn, "user", "All of it.", *range(28))
    people = sorted({row["participant_id"] for row in utterances} | set(reports))
    folder = make_study(
        tmp_path_factory.mktemp("odd") / "study",
        stand_ins | {"distance_edges": "hierarchy"},
        participants=[
            {"participant_id": p, "excluded": "withdrew" * (p == "gone"), "Age": "3,5"}
            for p in people
        ],
        subtasks=[
            {"subtask_id": f"s{n}", "parent_id": f"s{n % 10}" * (n >= 10), "name": "x"}
            for n in range(2000)
        ],
        dependencies="before_id,after_id\ns1,s2\n",
        utterances=utterances,
        codes=codes,
        reports=[{"participant_id": person, "text": text} for person, text in reports.items()],
        grades=[
            {
                "participant_id": p,
                "subtask_id": "s1",
                "completeness": "4 - Good",
                "output_quality": "N/A",
            }
            for p in people
        ],
    )
    (folder / "models" / "mine.sql").write_text("select count(*) as n from {{ ref('fct_turns') }}")
    build(folder)
    return folder


@pytest.mark.parametrize(
    ("person", "in_transcript", "word_overlap", "is_scored"),
    [
        ("control", False, 0, False),
        ("uncoded", None, None, False),
        ("prompts_only", True, 0, False),
        ("no_report", True, None, False),
        ("empty", True, None, False),
        ("one_word", True, 1, True),
        ("long_report", True, 6, True),
        ("chinese", True, 1, True),
    ],
)
def test_no_use_is_zero_and_unknown_use_is_null(
    odd, person, in_transcript, word_overlap, is_scored
):
    (row,) = query(
        odd, f"from int_regression_rows where participant_id = '{person}' and subtask_id = 's1'"
    )
    assert (row["in_transcript"], row["word_overlap"]) == (in_transcript, word_overlap)
    assert (row["semantic_raw"] is not None) == is_scored
    assert (row["composite_usage"] is None) == (word_overlap is None)
    assert (row["completeness"], row["output_quality"], row["age"]) == (4, None, 3.5)


@pytest.mark.parametrize(
    ("person", "words"),
    [
        ("control", "no transcript"),
        ("uncoded", "no codes"),
        ("prompts_only", "no subtask codes on responses"),
        ("empty", "no report"),
        ("german", "another language"),
        ("chinese", "without spaces"),
    ],
)
def test_the_gaps_are_warned_of(odd, person, words):
    assert query(
        odd, f"from dq_problems where participant_id = '{person}' and contains(problem, '{words}')"
    )


def test_an_excluded_person_is_in_no_result(odd):
    assert query(odd, "from fct_participant_subtasks where participant_id = 'gone'") == []


def test_seven_shares_of_a_28th_reach_the_frontier(odd):
    turns = query(
        odd, "select distinct entry_turn from int_frontier where participant_id = 'diffuse'"
    )
    assert turns == [{"entry_turn": 7}]


def test_top_level_subtasks_hang_under_an_implied_root(odd):
    (prompt,) = query(odd, "from fct_utterances where participant_id = 'prompts_only' and step = 1")
    assert prompt["coherence"] == 2  # 1 if the dependency were counted


def test_report_chunks_are_those_of_the_papers_table_12(odd):
    counts = query(
        odd,
        "select columns('report_chunks') from dim_participants "
        "where report_words in (200, 1980, 20170) order by report_words",
    )
    assert [tuple(row.values()) for row in counts] == [(20, 8, 4), (198, 80, 40), (2017, 807, 404)]


def test_an_analysts_own_model_is_built(odd):
    assert query(odd, "from mine") == [{"n": 4 + 4 + 1000 + 7}]


def test_one_participant_with_no_optional_file_and_no_model(tmp_path):
    folder = make_study(
        tmp_path / "study",
        {"similarity_model": "never/needed"},
        participants="participant_id\nP\n",
        utterances="participant_id,turn,speaker,text\nP,1,assistant,#1 is debt\n",
        codes="participant_id,turn,speaker,code\nP,1,assistant,1.10\n",
        **dict.fromkeys(("dependencies", "codebook", "coverage", "reports", "grades")),
    )
    build(folder)
    assert query(folder, "select subtask_id, composite_usage from fct_participant_subtasks") == [
        {"subtask_id": "1.10", "composite_usage": None}
    ]
    assert {fit["status"] for fit in query(folder, "from fct_model_fits")} == {"not_estimable"}
