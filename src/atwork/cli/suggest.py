from pathlib import Path

import click

from atwork.cli import STUDY


@click.command("suggest")
@click.argument("folder", metavar="DIR", type=STUDY)
def command(folder: Path) -> None:
    """Suggest codes for what nobody has coded, in seeds/suggestions.csv."""
    from atwork.coding.run import suggest_study

    click.echo("\n".join(suggest_study(folder)))
