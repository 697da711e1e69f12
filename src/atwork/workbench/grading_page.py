"""What the grading page asks for. It is never sent whose a report is, its documents' names,
or another grader's grades."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, request
from pydantic import BaseModel

from atwork.errors import AtworkError
from atwork.importing.draft import Draft
from atwork.importing.table import Cells
from atwork.importing.wording import listing
from atwork.study.cells import fold, is_exclusion, is_not_applicable, read_grade
from atwork.study.project import ProjectFile
from atwork.study.seeds import GRADES, MAIN
from atwork.study.settings import study_settings
from atwork.workbench import outline
from atwork.workbench.rendering import as_markdown, as_plain
from atwork.workbench.serving import Refused, known_spelling, new_page, secret_for
from atwork.workbench.watching import Watched

NOT_APPLICABLE = "NA"

Json = dict[str, Any]
Attempt = tuple[str, str]


class Grading(BaseModel):
    report: str
    subtask: str
    field: str  # a grade's name, or comment
    value: str


class Report(NamedTuple):
    attempt: Attempt
    documents: list[str]
    rubric: list[outline.Node]


def _attempt(row: Cells) -> Attempt:
    return row["participant_id"] or "", row.get("task") or MAIN


class GradingPage:
    def __init__(self, folder: Path, grader: str, measures: Sequence[str] = ()) -> None:
        self.folder, rows = folder, Draft(folder).table("grades").rows
        self.graders = sorted({name for row in rows if (name := row.get("grader_id"))})
        self.grader = known_spelling(grader, self.graders)
        self.scales = _scales(folder, measures)
        # An inner subtask is a heading, unless the study grades it.
        self._graded = {row["subtask_id"] for row in rows}
        self.reports = Watched(folder, ("participants", "reports", "subtasks"), self._reports)
        self.grades = Watched(folder, ("grades",), lambda: self._own_rows(Draft(folder)))
        if not self.reports():
            raise AtworkError("The study has no reports. Run `atwork import reports`.")
        if not all(report.rubric for report in self.reports().values()):
            raise AtworkError(
                "The study has no subtasks to grade. Run `atwork import decomposition`, or give "
                "seeds/subtasks.csv one row for the whole report."
            )

    def blueprint(self) -> Blueprint:
        page = new_page("grade", self.folder, Grading, self.decide)
        for view in (self.overview, self.text, self.work):
            page.add_url_rule(f"/{view.__name__}", view_func=view)
        return page

    def _reports(self) -> dict[str, Report]:
        """Under keys that say nothing, and whose order is a shuffle of this grader's own."""
        draft, documents = Draft(self.folder), defaultdict(list)
        people = draft.table("participants").rows
        kept = {
            row["participant_id"] for row in people if not is_exclusion(row.get("excluded") or "")
        }
        for row in draft.table("reports").rows:
            if row["text"] and row["participant_id"] in kept:
                documents[_attempt(row)].append(row["text"])
        tree = [
            node._replace(is_leaf=node.is_leaf or node.code in self._graded)
            for node in outline.subtasks(draft)
        ]
        salt = secret_for(self.folder, "order", self.grader)
        reports = {
            hashlib.sha256(repr((salt, attempt)).encode()).hexdigest()[:16]: Report(
                attempt, texts, _branch(tree, attempt[1])
            )
            for attempt, texts in documents.items()
        }
        return dict(sorted(reports.items()))

    def _own_rows(self, draft: Draft) -> dict[tuple[Attempt, str | None], Cells]:
        rows = draft.table("grades").by("grader_id")[self.grader]
        return {(_attempt(row), row["subtask_id"]): row for row in rows}

    def _report(self, key: str) -> Report:
        if not (report := self.reports().get(key)):
            raise Refused("That report is no longer in the study.")
        return report

    def overview(self) -> Json:
        rows, grades = [], self.grades()
        for key, (attempt, _, rubric) in self.reports().items():
            given = [grades.get((attempt, node.code), {}) for node in rubric if node.is_leaf]
            n_done = sum(all(map(row.get, self.scales)) for row in given)
            rows.append({"report": key, "size": len(given), "done": n_done})
        return {"study": self.folder.resolve().name, "grader": self.grader, "reports": rows}

    def text(self) -> Json:
        report = self._report(request.args["report"])
        draw = as_markdown if "markdown" in request.args else as_plain
        return {
            "documents": list(map(draw, report.documents)),
            "rubric": [node._asdict() for node in report.rubric],
            "scales": list(self.scales.items()),
        }

    def work(self) -> Json:
        report, grades = self._report(request.args["report"]), self.grades()
        return {
            "cells": [
                {"subtask": node.code, "field": field, "value": self._tidy(field, cell) or cell}
                for node in report.rubric
                for field in (*self.scales, "comment")
                if (cell := grades.get((report.attempt, node.code), {}).get(field))
            ]
        }

    def _tidy(self, field: str, cell: str) -> str | None:
        """A cell as the seed should hold it, or None if it is no grade on the scale."""
        if field == "comment":
            return cell.replace("\0", "").strip()
        if field not in self.scales:
            return None
        if is_not_applicable(cell):
            return NOT_APPLICABLE
        lowest, highest = self.scales[field]
        grade = read_grade(cell, lowest, highest)
        return str(grade) if grade is not None and lowest <= grade <= highest else None

    def decide(self, draft: Draft, decision: Grading) -> None:
        attempt, _, rubric = self._report(decision.report)
        if decision.subtask not in {node.code for node in rubric}:
            raise Refused("That subtask is no longer in the study.")
        value = self._tidy(decision.field, decision.value) if decision.value else ""
        if value is None or decision.field not in (*self.scales, "comment"):
            raise Refused(f"'{decision.value}' is not a grade of {decision.field}.")
        table, (who, task) = draft.table("grades"), attempt
        whose: Cells = {
            "participant_id": who,
            "subtask_id": decision.subtask,
            "grader_id": self.grader,
        }
        if (row := self._own_rows(draft).get((attempt, decision.subtask))) is None:
            has_tasks = any(other.get("task") for other in draft.table("reports").rows)
            table.rows.append(row := whose | {"task": task if has_tasks else None})
        row[decision.field] = value or None
        if not any(cell for column, cell in row.items() if column not in (*whose, "task")):
            table.swap([row], [], [])


def _branch(tree: list[outline.Node], task: str) -> list[outline.Node]:
    """A task's own top-level subtask, if one has its name, or else the whole tree."""
    tops = {node.code for node in tree if not node.path and fold(task) in map(fold, node[:2])}
    return [node for node in tree if node.top in tops] or tree


def _scales(folder: Path, measures: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Those asked for; or those declared, if the study has grades of its own; or the four."""
    settings = study_settings(folder, "grade_scales")
    scales = {row["grade"]: (row["lowest"], row["highest"]) for row in settings["grade_scales"]}
    if not scales.keys() >= set(measures):
        raise AtworkError(f"--measure takes a grade of grade_scales: {listing(scales)}.")
    declared = ProjectFile(folder).vars["grade_scales"] if scales.keys() > GRADES.keys() else GRADES
    return {name: scales[name] for name in measures or declared}
