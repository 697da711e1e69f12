from pathlib import Path

import click

from atwork.cli import STUDY


@click.command("build", context_settings={"ignore_unknown_options": True})
@click.argument("folder", metavar="DIR", type=STUDY)
@click.argument("dbt_arguments", nargs=-1, type=click.UNPROCESSED)
def command(folder: Path, dbt_arguments: tuple[str, ...]) -> None:
    """Build a study's tables. Further arguments go to `dbt build`."""
    from atwork.build import running
    from atwork.study import folders

    with folders.exclusive(folder):
        running.prepare(folder)
        failed = running.failures(running.dbt_build(folder, dbt_arguments))
    if running.GATE in failed:
        raise click.ClickException("The input has errors: see above, or the table dq_problems.")
    if failed:
        raise click.ClickException(f"The build failed at {', '.join(failed)}: see above.")
