"""`atwork import`: turn raw files into a study's seeds."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from atwork.cli import STUDY

Decorator = Callable[[Any], Any]


def _pairs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    if bad := [pair for pair in given if not pair.rpartition("=")[0]]:
        raise click.BadParameter(f"write '{bad[0]}' as NAME=MEANING.")
    return {name.strip(): meant.strip() for name, meant in (p.rsplit("=", 1) for p in given)}


def _pair_option(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(*names, multiple=True, callback=_pairs, metavar=metavar, help=help)


def _all(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


inputs = _all(
    click.argument(
        "paths",
        metavar="FILE...",
        nargs=-1,
        required=True,
        type=click.Path(exists=True, path_type=Path),
    ),
    click.option("--study", type=STUDY, required=True, help="The study's folder."),
    click.option("--replace", is_flag=True, help="Take the place of what the study has."),
)
people = _all(
    click.option("--participant", metavar="ID", help="Whose the files are [default: by name]."),
    click.option("--cohort", metavar="NAME", help="The cohort of the participants that are new."),
)
task = click.option(
    "--task", metavar="NAME", help="The task that the files are of [default: main]."
)
columns = _pair_option(
    "--map",
    "mapping",
    metavar="HEADER=NAME",
    help="What a column holds: participant_id, task, a name for formulas, or ignore.",
)
labels = _all(
    click.option("--user-label", multiple=True, metavar="TEXT", help="The line above a prompt."),
    click.option(
        "--assistant-label", multiple=True, metavar="TEXT", help="The line above a response."
    ),
)


def _run(
    module: str, study: Path, replace: bool, cohort: str | None = None, **options: Any
) -> None:
    from atwork.importing.draft import drafting

    with drafting(study, cohort, replace) as draft:
        importlib.import_module(f"atwork.importing.{module}").run(draft, **options)
        draft.save()
    for note in draft.notes:
        click.echo(note)


@click.group("import")
def command() -> None:
    """Turn raw files, or folders of them, into a study's seeds.

    An import is safe to repeat, and one that fails changes nothing.
    """


@command.command()
@inputs
@people
@task
@click.option(
    "--conversation",
    multiple=True,
    metavar="ID",
    help="A conversation to take from an export, by id or title. Repeat it for each.",
)
@click.option("--all-conversations", is_flag=True, help="Take every conversation in the files.")
@labels
@_pair_option(
    "--map",
    "mapping",
    metavar="HEADER=NAME",
    help="What a table's column holds: participant_id, speaker, text, prompt, response, ignore...",
)
@click.option(
    "--dates", type=click.Choice(["day-first", "month-first"]), help="How a table writes 3/4/2026."
)
@click.option("--append", is_flag=True, help="Add a conversation that resembles an earlier one.")
@click.option("--drop-codes", is_flag=True, help="With --replace, delete codes on changed text.")
def transcripts(**options: Any) -> None:
    """Chat exports, coding sessions, pages, pasted text, logs and surveys."""
    _run("transcripts.importer", **options)


@command.command()
@inputs
@people
@task
@_pair_option(
    "--map",
    "mapping",
    metavar="HEADER=NAME",
    help="What a table's column holds: participant_id, text, task, ignore...",
)
def reports(**options: Any) -> None:
    """Documents, slides, workbooks, pages, or a table of reports."""
    _run("reports", **options)


@command.command()
@inputs
@people
@click.option("--coder", metavar="NAME", help="Who coded the files, whatever they say.")
@_pair_option(
    "--map",
    "mapping",
    metavar="NAME=ID",
    help="What a column holds, the subtask that a code means, or whose a document is.",
)
@labels
@click.option("--offsets", metavar="WORDS", help="How positions count, such as utf16,crlf2.")
@click.option("--skip-unplaced", is_flag=True, help="Leave out quotations that have no one place.")
def codes(**options: Any) -> None:
    """REFI-QDA projects, and sheets of quotations or of coded turns."""
    _run("codes.importer", **options)


@command.command()
@inputs
@people
@task
@click.option("--grader", metavar="NAME", help="Who graded the rows that name nobody.")
@click.option("--measure", metavar="NAME", help="The grade, where no header says.")
@_pair_option(
    "--map",
    "mapping",
    metavar="NAME=MEANING",
    help="What a header holds (participant_id, ignore...), or the subtask that a label means.",
)
@_pair_option("--label", metavar="TEXT=GRADE", help="The grade that an answer means.")
@click.option(
    "--duplicates",
    type=click.Choice(["first", "last"]),
    help="Which of a grader's repeated rows counts [default: the latest by timestamp].",
)
def grades(**options: Any) -> None:
    """Long or wide sheets, Qualtrics and Google Forms."""
    _run("grades.importer", **options)


@command.command()
@inputs
@columns
def participants(**options: Any) -> None:
    """A sheet or a Qualtrics export, with a row per person."""
    _run("covariates", seed="participants", **options)


@command.command()
@inputs
@task
@columns
def attempts(**options: Any) -> None:
    """A sheet with a row per person and task: conditions, scores."""
    _run("covariates", seed="attempts", **options)


@command.command()
@inputs
@click.option(
    "--lines",
    type=click.Choice(["parent-to-child", "child-to-parent", "order"]),
    help="What a diagram's arrows mean.",
)
@click.option(
    "--order-label", metavar="TEXT", help="The label of arrows that mean order [default: before]."
)
@_pair_option("--map", "mapping", metavar="OLD=NEW", help="The new name of a renamed subtask.")
def decomposition(**options: Any) -> None:
    """An outline, a sheet, or Lucidchart's CSV of shape data."""
    _run("decomposition.importer", **options)
