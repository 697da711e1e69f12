"""A synthetic experiment with two tasks a person, and then the same with faults."""

import hashlib
import shutil

import pytest
from studies import CACHE, FIXTURES, build, make_study, query, read_rows, run, set_vars, succeeded

from atwork.study.cache import Cache

TWO_TASKS = FIXTURES / "faults" / "two_tasks"
LEASE, BAKERY = (row["text"] for row in read_rows(TWO_TASKS / "reports.csv"))
RENT = f"{LEASE} The rent is $4,189."
IN_VIVO = "just do everything"
OWN_MODELS = {
    "of_people": "select 'A' as participant_id, 0.5 as seniority",
    "of_attempts": "select participant_id, task, sum(n_turns) * 2 as messages "
    "from {{ ref('fct_attempts') }} group by all",
    "of_subtasks": "select 'B' as participant_id, 'plan' as task, 'memo' as subtask_id, 7 as lines",
}


def csv(header, *rows):
    return [dict(zip(header.split(), row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def study(tmp_path_factory, stand_ins):
    """A copies one task and does the other unaided. B's plan holds a response of the memo's."""
    settings = {"grade_scales": {"originality": [1, 7], "answer": [0, 1]}}
    folder = make_study(
        tmp_path_factory.mktemp("tasks") / "study",
        stand_ins | settings | {"formula_tables": list(OWN_MODELS), "attention_threshold": 1.5},
        base=None,
        participants=csv(
            "participant_id age sex email excluded",
            ("A", 20, "f", "ann@example.org", ""),
            ("B", 30, "f", "bea@example.org", ""),
            ("C", 70, "f", "cy@example.org", ""),
            ("D", "", "", "", ""),
            ("X", "old", "", "", "left"),
        ),
        attempts=csv(
            "participant_id task condition score",
            ("A", "memo", "ai", "1,5"),
            ("A", "plan", "alone", "2"),
            ("B", "memo", "ai", "3"),
            ("B", "plan", "ai", "NA"),
            ("C", "memo", "alone", "6"),
            ("C", "plan", "alone", "10"),
            ("X", "memo", "ai", "none"),
        ),
        subtasks=read_rows(TWO_TASKS / "subtasks.csv"),
        codebook=f"code,name\nAsks: Why?,Why\n{IN_VIVO},Gives up\n",
        utterances=[
            *(row | {"task": "memo"} for row in read_rows(TWO_TASKS / "utterances.csv")),
            *csv(
                "participant_id task turn speaker sent_at text",
                ("B", "memo", 1, "user", "2026-03-01 10:00", f"Please {IN_VIVO}."),
                ("B", "memo", 1, "assistant", "2026-03-01 10:01", RENT),
                ("B", "plan", 2, "user", "2026-03-01 10:05", "And a plan?"),
                ("B", "plan", 2, "assistant", "2026-03-01 10:05:30", BAKERY),
                ("B", "memo", 3, "user", "2026-03-01 10:10", "Why?"),
                ("B", "memo", 4, "user", "2026-03-02 09:00", "Hello again."),
                ("B", "memo", 4, "assistant", "2026-03-02 09:02", "Hello."),
                ("C", "plan", 1, "assistant", "2026-03-01 10:00", BAKERY),
                ("C", "plan", 2, "user", "2026-03-01 10:20", "Thanks."),
                ("C", "plan", 3, "user", "", "Bye."),
            ),
        ],
        codes=csv(
            "participant_id turn speaker code coder",
            ("A", 1, "assistant", "memo", "Ann"),
            ("B", 1, "assistant", "memo", "Ann"),
            ("B", 2, "assistant", "memo", "Ann"),
            ("B", 3, "user", "memo", "Ann"),
            ("B", 1, "assistant", "memo", "Cal"),
            ("B", 3, "user", "memo", "Cal"),
            ("B", 1, "user", IN_VIVO, "Bob"),
            ("B", 3, "user", "Asks: Why?", "Bob"),
            ("B", 4, "user", "Asks: Why?", "Bob"),
        ),
        reports=[
            *(row | {"task": row["document"]} for row in read_rows(TWO_TASKS / "reports.csv")),
            *csv(
                "participant_id task document text",
                ("B", "memo", "work", RENT),
                ("B", "plan", "work", f"{RENT} {BAKERY}"),
                ("C", "memo", "work", LEASE),
            ),
        ],
        grades=csv(
            "participant_id task subtask_id grader_id originality answer effort",
            ("A", "memo", "memo", "G", 7, "yes", 1),
            ("A", "memo", "plan", "G", 2, "no", 2),
            ("A", "plan", "plan", "G", 4, "", 3),
            ("A", "plan", "plan", "H", 6, "", ""),
            ("C", "plan", "plan", "G", 1, "", ""),
        ),
        regressions="model,formula,filter,family\n"
        "m,score ~ condition + seniority,messages > 0,Continuous\n",
    )
    for name, sql in OWN_MODELS.items():
        (folder / "models" / f"{name}.sql").write_text(sql)
    build(folder)
    return folder


def values(folder, sql):
    return [tuple(row.values()) for row in query(folder, sql)]


def test_a_report_is_traced_to_the_chat_of_its_own_task(study):
    shares = "select task, ai_share from fct_attempts where participant_id = 'A'"
    assert values(study, shares) == [("memo", 1), ("plan", 0)]
    assert values(study, shares.replace("ai_", "copied_").replace("'A'", "'B'")) == [
        ("memo", 1),
        ("plan", 24 / 52),
    ]
    assert values(study, "select task, origin, turn from fct_report_numbers") == [
        ("memo", "copied", 1),
        ("plan", "untraced", None),
    ]


def test_a_span_names_its_source_among_all_the_persons_turns(study):
    assert values(
        study,
        """select task, turn, speaker from fct_report_spans
        where participant_id = 'B' and origin = 'copied'""",
    ) == [("memo", 1, "assistant"), ("plan", 2, "assistant")]


def test_usage_and_the_frontier_stay_within_an_attempt(study):
    assert values(
        study,
        """select task, n_mentions, number_matches, avg_distance_to_frontier
        from fct_participant_subtasks where participant_id = 'B'""",
    ) == [("memo", 2, 1, None), ("plan", 1, 0, None)]
    # Across tasks, its attention would have passed 1.5 at turn 2.
    assert values(study, "select task, entry_turn from int_frontier") == [("memo", 3)]


def test_a_task_that_a_coder_has_not_begun_is_no_disagreement(study):
    assert query(study, "from fct_code_disagreements") == []


def test_an_attempt_has_its_counts_time_means_codes_and_own_columns(study):
    in_vivo = f"code_{hashlib.md5(IN_VIVO.encode()).hexdigest()[:8]}"
    assert values(
        study,
        f"""select participant_id, task, n_turns, prompt_words, report_words, minutes_on_task,
            mean_originality, mean_in_transcript, code_asks_why, {in_vivo}, condition, score
        from fct_attempts""",
    ) == [
        ("A", "memo", 1, 4, 24, None, 4.5, 0.5, None, None, "ai", 1.5),
        ("A", "plan", 0, 0, 24, None, 4, 0, 0, 0, "alone", 2),
        ("B", "memo", 3, 7, 28, 10 + 2, None, 1, 2, 1, "ai", 3),
        ("B", "plan", 1, 3, 52, 0.5, None, 1, 0, 0, "ai", None),
        ("C", "memo", 0, 0, 24, None, None, None, 0, 0, "alone", 6),
        ("C", "plan", 3, 2, 0, None, 1, None, None, None, "alone", 10),
    ]


def test_a_studys_own_grades_are_combined_and_compared(study):
    assert values(
        study,
        """select task, subtask_id, originality, answer, output_quality
        from fct_participant_subtasks where participant_id = 'A'""",
    ) == [
        ("memo", "memo", 7, 1, None),
        ("memo", "plan", 2, 0, None),
        ("plan", "plan", 4, None, None),
    ]
    assert values(study, "select task, grade, levels from fct_grade_disagreements") == [
        ("plan", "originality", [4, 6])
    ]


def test_each_level_has_all_the_columns_of_those_above(study):
    people, attempts, subtasks = (
        query(study, f"from int_{level}_rows") for level in ("participant", "attempt", "regression")
    )
    assert [(row["participant_id"], row["age"], row["seniority"]) for row in people] == [
        ("A", 20, 0.5),
        ("B", 30, None),
        ("C", 70, None),
        ("D", None, None),
    ]
    assert type(people[0]["seniority"]) is type(attempts[0]["messages"]) is float
    assert [row["messages"] for row in attempts] == [2, 0, 6, 2, 0, 6]
    assert [row["lines"] for row in subtasks] == [None, None, None, None, 7, None]
    for upper, lower in ((people, attempts), (attempts, subtasks)):
        assert all(any(above.items() < row.items() for above in upper) for row in lower)


def test_the_warnings_name_the_task_and_spare_the_analysts_columns(study):
    found = values(study, "select rule, problem from dq_problems")
    assert ("no_report", "'C' has no report for plan") in [
        (rule, problem.split(",")[0]) for rule, problem in found
    ]
    assert [problem.split()[2] for rule, problem in found if rule == "undeclared_grade"] == [
        "effort"
    ]
    assert "faulty_regression" not in dict(found)
    assert values(study, "select family from stg_regressions") == [("continuous",)]


def test_an_edit_to_a_formula_table_reaches_the_rows_and_a_bad_one_is_refused(study, tmp_path):
    folder = shutil.copytree(study, tmp_path / "study")
    model = folder / "models" / "of_people.sql"
    model.write_text(OWN_MODELS["of_people"].replace("0.5", "9"))
    assert "Scoring" not in build(folder)
    assert values(folder, "select max(seniority) from int_regression_rows") == [(9,)]
    model.write_text("select participant_id, 1 as seniority from {{ ref('fct_attempts') }}")
    done = run("atwork", "build", folder)
    assert "must have one row per participant_id, and (A) is repeated" in done.stdout
    assert (done.returncode, query(folder, "from fct_build")) == (1, [])


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("select 7 as participant_id", "needs the text column participant_id"),
        ("select 'A' as participant_id, 's' as subtask_id", "needs the text column task"),
        ("select 'A' as participant_id, 1 as \"Score\"", "has a column Score, and formulas"),
    ],
)
def test_a_formula_table_needs_its_keys_and_its_own_names(study, tmp_path, sql, words):
    folder = shutil.copytree(study, tmp_path / "study")
    (folder / "models" / "of_people.sql").write_text(sql)
    done = run("dbt", "run", "--select", "of_people", "int_participant_rows", cwd=folder)
    assert (done.returncode, words in done.stdout) == (1, True)


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    folder = make_study(
        tmp_path_factory.mktemp("task_faults") / "study",
        {"grade_scales": {"word_overlap": [0, 1], "originality": [1, 7]}},
        base=None,
        participants="participant_id,age,task\nA,1,x\nB,2,y\nC,3,z\n",
        attempts="participant_id,task,age,n_turns,excluded\nA,memo,1,2,yes\nA,memo,,,\nB,Memo,,,\n",
        utterances="participant_id,task,turn,speaker,text\nA,,1,user,Hi\nB,Memo,1,user,Hi\n"
        "B,plan,1,assistant,Hi\nC,,1,user,Hi\nC,plan,2,user,Hi\n",
        reports="participant_id,task,text\nA,memo,Text\nC,plan,Text\n",
        grades="participant_id,task,subtask_id,originalty\nB,,s,2\n",
        subtasks="subtask_id,parent_id,name\ns,,S\n",
        regressions="model,formula,filter\nm,ai_share ~ task,\n",
    )
    assert run("atwork", "check", folder).returncode == 1
    return values(folder, 'select rule, file, "row" from dq_problems')


@pytest.mark.parametrize(
    ("rule", "places"),
    [
        ("spelt_two_ways", ["attempts 2", "reports 2"]),
        ("turn_of_two_tasks", ["utterances 4"]),
        ("task_left_blank", ["grades 2", "utterances 2"]),  # C's unnamed chat has no counterpart
        ("repeated_key", ["attempts 3"]),
        ("covariate_in_both_seeds", ["attempts 2"]),
        ("covariate_named_as_measure", ["attempts 2"]),
        ("attempt_excluded", ["attempts 2"]),
        ("modelled_task_of_participants", ["participants 2"]),
        ("misspelt_grade", ["grades 2"]),
        ("grade_named_as_measure", ["dbt_project.yml None"]),
        ("attempt_not_listed", ["grades 2", "reports 3", *(f"utterances {n}" for n in (2, 4, 5))]),
    ],
)
def test_what_would_silently_mismatch_is_named(faults, rule, places):
    assert places == sorted(
        f"{file.removeprefix('seeds/').removesuffix('.csv')} {row}"
        for found, file, row in faults
        if found == rule
    )


@pytest.fixture(scope="module")
def report(study, tmp_path_factory):
    folder = shutil.copytree(study, tmp_path_factory.mktemp("tasks_report") / "study")
    succeeded(run("atwork", "report", folder))
    return folder / "report"


def exported(report, name):
    return [tuple(row.values()) for row in read_rows(report / "tables" / f"{name}.csv")]


def test_a_person_counts_once_in_a_conditions_mean(report):
    rows = {row[:2]: row[2:] for row in exported(report, "outcomes")}
    # Alone, A scored 2, and C 6 and 10. With one degree of freedom, t is 12.706.
    wanted = [2, 5, 18**0.5, 5 - 12.7062 * 3, 5 + 12.7062 * 3]
    assert list(map(float, rows["score", "alone"])) == pytest.approx(wanted, abs=1e-3)
    assert rows["originality", "ai"] == ("1", "4.5", "", "", "")
    assert rows["Minutes on task", "ai"][:2] == ("1", "6.25")
    assert rows["AI share", "alone"] == ("2", "0.0", "0.0", "", "")


def test_the_balance_table_counts_people_and_names_none(report):
    assert exported(report, "balance") == [
        ("Participants", "2", "2", ""),
        ("Attempts", "3", "3", ""),
        ("age", "", "", ""),  # a mean and deviation of two would give both away
        ("sex: f", "2 (100%)", "2 (100%)", "0.0"),
    ]
    texts = [path.read_text("utf-8") for path in report.rglob("*.*") if path.suffix != ".docx"]
    assert [text for text in texts if "example.org" in text or "everything" in text] == []


def test_the_report_shows_each_attempt(report):
    graphs = sorted(path.stem.removeprefix("participant-") for path in report.glob("graphs/*"))
    assert graphs == ["A.memo", "B.memo", "B.plan"]
    assert [row[:3] for row in exported(report, "origins")][-2:] == [
        ("B", "plan", "52"),
        ("A", "plan", "24"),
    ]
    assert exported(report, "subtasks")[0][::2][:2] == ("memo", "2")  # B discussed it twice
    assert ("originality", "4", "3.5") in [row[:3] for row in exported(report, "measures")]


def test_a_withdrawal_takes_the_persons_attempts_and_all_their_scores(study, tmp_path):
    folder = shutil.copytree(study, tmp_path / "study")
    (folder / "study.duckdb").unlink()  # it names the cache that other tests share
    shutil.copytree(CACHE, folder / "cache")
    set_vars(folder, {"cache_dir": "cache"})
    assert Cache(folder / "cache", "B").knows_participant()
    succeeded(run("atwork", "withdraw", "B", "--study", folder, "--yes"))
    left = {row["participant_id"] for row in read_rows(folder / "seeds" / "attempts.csv")}
    assert (left, Cache(folder / "cache", "B").knows_participant()) == ({"A", "C", "X"}, False)
