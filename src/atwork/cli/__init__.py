"""One module per command. Each imports its work inside the command, so help is instant."""

from pathlib import Path

import click

STUDY = click.Path(exists=True, file_okay=False, path_type=Path)
NO_BROWSER = click.option("--no-browser", is_flag=True, help="Only print the page's address.")


def introduce(name: str, known: list[str]) -> None:
    """A slip in a name would split one person's work in two."""
    if known and name not in known:
        click.echo(f"{name} is new to this study, which has work by {', '.join(known)}.")
