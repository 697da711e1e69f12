from dataclasses import replace
from pathlib import Path

import click

COUNT = click.IntRange(min=1)


@click.command("simulate")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--size",
    type=click.Choice(["example", "paper"]),
    default="example",
    show_default=True,
    help="The shape that the other options adjust.",
)
@click.option("--participants", type=COUNT, help="How many people.")
@click.option("--subtasks", type=click.IntRange(2, 96), help="Subtasks discussed per person.")
@click.option("--quotes", type=COUNT, help="Coded passages per subtask.")
@click.option("--quote-words", type=COUNT, help="Words per passage.")
@click.option("--report-words", type=COUNT, help="Words per report.")
@click.option("--seed", type=int, default=1, show_default=True)
def command(folder: Path, size: str, seed: int, **changes: int | None) -> None:
    """Make a synthetic study with known true effects."""
    from atwork.simulation.synthetic import SIZES, write_study
    from atwork.study.scaffold import holds_no_data, new_study

    if not holds_no_data(folder):
        new_study(folder)
    given = {name: value for name, value in changes.items() if value is not None}
    write_study(folder, replace(SIZES[size], **given), seed)
    click.echo(f"Made a synthetic study in {folder}; its true effects are in seeds/synthetic.json.")
