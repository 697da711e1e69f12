"""Put the sections together, and write every file of the report."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from atwork.report import exports, wording
from atwork.report.blocks import Figure, Section, Table, unfolded
from atwork.report.fits import read_fits
from atwork.report.results import Results, current_results
from atwork.report.sections.descriptives import descriptives
from atwork.report.sections.design import design
from atwork.report.sections.findings import findings
from atwork.report.sections.measures import measures
from atwork.report.sections.methods import methods_paragraph
from atwork.report.sections.origins import origins
from atwork.report.sections.participants import ParticipantView, participants
from atwork.report.sections.problems import problems
from atwork.report.sections.regressions import regressions
from atwork.report.sections.robustness import robustness
from atwork.report.sections.task import task
from atwork.report.traced import utterance_key
from atwork.study import folders
from atwork.study.report_folder import NAME, PAGE, replacing

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("atwork.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(wording=wording, utterance_key=utterance_key)
TEMPLATES.filters["kind"] = lambda block: type(block).__name__
TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False}


def write_report(folder: Path, include_text: bool = False) -> Path:
    """Gives the page's path."""
    with (
        folders.exclusive(folder),
        replacing(folder / NAME) as staging,
        current_results(folder, include_text) as results,
    ):
        _write(results, staging)
    return folder / NAME / PAGE


def _write(results: Results, out: Path) -> None:
    def export_graph(name: str, graphml: str) -> None:
        (out / "graphs").mkdir(exist_ok=True)
        (out / "graphs" / f"{name}.graphml").write_text(graphml, "utf-8", newline="")

    fits = read_fits(results)
    sections = [
        findings(results, fits),
        design(results),
        problems(results),
        regressions(results, fits),
        robustness(results, fits),
        measures(results),
        descriptives(results),
        task(results),
        origins(results),
    ]
    sections = [section for section in sections if section.blocks]
    people = list(participants(results, export_graph))
    methods = methods_paragraph(results, fits)
    _export(sections, people, methods, out, results.stamp)

    script = (files("atwork.report") / "templates" / "page.js").read_text("utf-8")
    _render(
        "page.html",
        out / PAGE,
        results,
        sections=sections,
        people=people,
        methods=methods,
        subtask_labels={name: subtask["label"] for name, subtask in results.subtasks.items()},
        fingerprint=results.row("select input_fingerprint from fct_build")["input_fingerprint"],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _export(
    sections: list[Section],
    people: list[ParticipantView],
    methods: str,
    out: Path,
    stamp: str,
) -> None:
    blocks = [block for section in sections for block in unfolded(section.blocks)]
    blocks += [block for person in people for block in person.blocks]
    tables = [block for block in blocks if isinstance(block, Table)]
    for part in ("tables", "figures"):
        (out / part).mkdir()
    for table in tables:
        exports.write_csv(table, out / "tables" / f"{table.name}.csv", stamp)
        (out / "tables" / f"{table.name}.tex").write_text(exports.latex(table, stamp), "utf-8")
    exports.write_word(tables, methods, out / "tables.docx", stamp)
    for block in blocks:
        if isinstance(block, Figure):
            (out / "figures" / f"{block.name}.svg").write_text(block.svg, "utf-8")
    (out / "methods.txt").write_text(methods + "\n", "utf-8")


def _render(template: str, path: Path, results: Results, **context: Any) -> None:
    text = TEMPLATES.get_template(template).render(results=results, **context)
    path.write_text(text, "utf-8", newline="")
