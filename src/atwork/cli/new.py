from pathlib import Path

import click


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--example", is_flag=True, help="Fill it with the synthetic example study.")
def command(folder: Path, example: bool) -> None:
    """Make a folder for a study."""
    from atwork.study.scaffold import new_study

    new_study(folder, example)
    if example:
        click.echo(f"Made a synthetic study in {folder}. Next: atwork build.")
    else:
        click.echo(f"Made {folder}. Next: fill its seeds/ with atwork import, then atwork check.")
