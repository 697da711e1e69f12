"""One module per command. Each imports its work inside the command, so help is instant."""

from pathlib import Path

import click

STUDY = click.Path(exists=True, file_okay=False, path_type=Path)
