from pathlib import Path

import click

from atwork.cli import NO_BROWSER, STUDY, introduce


@click.command("grade")
@click.argument("folder", metavar="DIR", type=STUDY)
@click.option(
    "--grader", required=True, metavar="NAME", help="Your name, as grades.csv will have it."
)
@click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="GRADE",
    help="Ask only for this grade. May be repeated.",
)
@NO_BROWSER
def command(folder: Path, grader: str, measures: tuple[str, ...], no_browser: bool) -> None:
    """Grade the reports blind, on a page that only this machine can open."""
    from atwork.workbench.grading_page import GradingPage
    from atwork.workbench.serving import prepare, serve

    prepare(folder)
    page = GradingPage(folder, grader, measures)
    introduce(page.grader, page.graders)
    serve(page.blueprint(), folder, page.grader, not no_browser)
