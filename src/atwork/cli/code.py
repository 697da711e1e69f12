from pathlib import Path

import click

from atwork.cli import NO_BROWSER, STUDY, introduce


@click.command("code")
@click.argument("folder", metavar="DIR", type=STUDY)
@click.option(
    "--coder", required=True, metavar="NAME", help="Your name, as codes.csv will have it."
)
@NO_BROWSER
def command(folder: Path, coder: str, no_browser: bool) -> None:
    """Code the transcripts, on a page that only this machine can open."""
    from atwork.workbench.coding_page import CodingPage
    from atwork.workbench.serving import prepare, serve

    prepare(folder)
    page = CodingPage(folder, coder)
    introduce(page.coder, page.coders)
    page.learner.start()
    serve(page.blueprint(), folder, page.coder, not no_browser)
