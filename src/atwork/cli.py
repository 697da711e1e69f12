"""The `atwork` command line."""

import importlib
import pkgutil
import sys

import click

from atwork import commands
from atwork.errors import AtworkError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="atwork")
def cli() -> None:
    """Measure how people use a chat model in real work, and whether it helped."""


for module in pkgutil.iter_modules(commands.__path__):
    cli.add_command(importlib.import_module(f"{commands.__name__}.{module.name}").command)


def main() -> None:
    try:
        cli()
    except (AtworkError, OSError) as error:
        sys.exit(f"Error: {error}")
