from pathlib import Path

import click

from atwork.cli import STUDY


@click.command("check")
@click.argument("folder", metavar="DIR", type=STUDY)
def command(folder: Path) -> None:
    """List every problem in a study's data, without loading a language model."""
    from atwork.build.checking import check_study

    if n_errors := check_study(folder, click.echo):
        raise click.ClickException(f"The input has {n_errors} error(s), listed above.")
