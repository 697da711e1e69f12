from pathlib import Path

import click

from atwork.cli import STUDY


@click.command("build", context_settings={"ignore_unknown_options": True})
@click.argument("folder", metavar="DIR", type=STUDY)
@click.argument("dbt_arguments", nargs=-1, type=click.UNPROCESSED)
def command(folder: Path, dbt_arguments: tuple[str, ...]) -> None:
    """Build the tables that a change has reached. Further arguments go to `dbt build`."""
    from atwork.build.running import build_study

    build_study(folder, dbt_arguments)
