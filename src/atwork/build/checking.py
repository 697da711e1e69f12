"""`atwork check`: build the tables that need no language model, and say what they show."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from atwork.build import planning, running
from atwork.build.readiness import obstacles
from atwork.errors import AtworkError
from atwork.study import folders
from atwork.study.project import located

QUIETLY = ["--exclude-resource-type", "unit_test", "--log-level", "none"]
REPORTED = "from int_participant_profiles where report_words > 0 and excluded is null"
PROBLEMS = "Problems (dq_problems)"
# Each query gives the lines under its heading, which is left out if there are none.
SUMMARIES = {
    "Participants": """
        select format(
            '{}: {} people; {} excluded; of the rest, {}', cohort, count(*), count(excluded),
            concat_ws(', ',
                count(*) filter (excluded is null and n_turns = 0) || ' without a transcript',
                count(*) filter (excluded is null and n_unread > 0)
                    || if(exists (from stg_codes where is_subtask), ' not yet coded', null),
                count(*) filter (excluded is null and report_words = 0) || ' without a report',
                count(*) filter (excluded is null and n_graded = 0)
                    || if(exists (from stg_grades), ' without grades', null)))
        from int_participant_profiles group by cohort order by cohort""",
    "Tasks": """
        select format('{}: {} attempts; {} with a transcript, {} with a report, {} graded',
            task, count(*), count(*) filter (n_turns > 0), count(*) filter (report_words > 0),
            count(*) filter (n_graded > 0))
        from int_attempts
        where participant_id in (select participant_id from stg_participants where excluded is null)
        group by task qualify count(*) over () > 1 order by task""",
    "Expectations not met (dq_cohort_expectations)": """
        select format('{}: {}', cohort, description || coalesce(' Observed: ' || observed, ''))
        from dq_cohort_expectations where not is_met order by all""",
    "Coders' agreement (fct_code_reliability)": """
        select format('{}: alpha {} per code; pooled, alpha {}, kappa {}, over {} utterances',
            coalesce(cohort, 'all cohorts'), coalesce(printf('%.2f', alpha_per_code), 'undefined'),
            coalesce(printf('%.2f', alpha), 'undefined'),
            coalesce(printf('%.2f', kappa), 'undefined'), n_utterances)
        from fct_code_reliability where code is null order by cohort nulls first""",
    "Graders' agreement (fct_grade_reliability)": """
        select format('{}, {}: ordinal alpha {}, weighted kappa {}, over {} subtasks',
            coalesce(cohort, 'all cohorts'), grade, coalesce(printf('%.2f', alpha), 'undefined'),
            coalesce(printf('%.2f', kappa), 'undefined'), n_items)
        from fct_grade_reliability order by cohort nulls first, grade""",
    "To review": """
        select n || what from (
            select count(*) as n, ' codes that coders differ on (fct_code_disagreements)' as what
            from fct_code_disagreements
            union all select count(*), ' grades that graders differ on (fct_grade_disagreements)'
            from fct_grade_disagreements
            union all select count(*), ' turns whose two sides differ in codes (fct_turn_review)'
            from fct_turn_review
        ) where n > 0""",
}


def _row(database: DuckDBPyConnection, query: str) -> dict[str, Any]:
    found = database.sql(query)
    return dict(zip(found.columns, found.fetchall()[0], strict=True))


def check_study(folder: Path, say: Callable[[str], None]) -> int:
    """Gives the number of errors."""
    with folders.exclusive(folder):
        running.prepare(folder)
        say(f"Checking {folder} ...")
        for name, message in running.reach(folder, planning.CHECK, {}, QUIETLY).items():
            if name != running.GATE:
                raise AtworkError(f"The check failed at {name}: {message}")
        with folders.connect(folder) as database:
            problems = database.sql("select severity, message from dq_problems").fetchall()
            settings = located(_row(database, "from stg_settings"), folder)
            has_reports = bool(database.sql(REPORTED).fetchall())
            problems += [("error", found) for found in obstacles(settings, has_reports)]
            n_errors = sum(severity == "error" for severity, _ in problems)
            sections = {PROBLEMS: [message for _, message in problems]}
            # With errors, the tables behind the gate were not rebuilt.
            for heading, query in list(SUMMARIES.items())[: 1 if n_errors else None]:
                sections[heading] = [line for (line,) in database.sql(query).fetchall()]
    for heading, lines in sections.items():
        if lines or heading == PROBLEMS:
            say("\n  ".join([f"\n{heading}", *(lines or ["none"])]))
    if not n_errors:
        say(f"\nNo errors. The expectations in full: {folder / folders.CHECKS_PAGE}")
    return n_errors
