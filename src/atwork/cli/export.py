"""`atwork export`: hand a study's data to other programs."""

from pathlib import Path

import click

from atwork.cli import STUDY
from atwork.errors import AtworkError


@click.group("export")
def command() -> None:
    """Write a study's data for other programs. The study is not changed."""


@command.command()
@click.argument("folder", metavar="DIR", type=STUDY)
@click.argument("path", metavar="FILE.qdpx", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite the file if it exists.")
@click.option(
    "--offsets",
    type=click.Choice(["codepoints", "utf16"]),
    default="codepoints",
    show_default=True,
    help="How positions count: as the standard says, or utf16 as NVivo does.",
)
def codes(folder: Path, path: Path, replace: bool, offsets: str) -> None:
    """Transcripts, codes and codings, as a REFI-QDA project for ATLAS.ti or NVivo."""
    from atwork.importing.codes.offsets import astral_places
    from atwork.sharing.coded_study import read_study
    from atwork.sharing.qdpx import project_file
    from atwork.study.store import write_whole

    if path.suffix.lower() != ".qdpx":
        raise AtworkError(f"The name of {path} must end in .qdpx.")
    if path.exists() and not replace:
        raise AtworkError(f"{path} exists. Name another file, or give --replace to overwrite it.")
    study = read_study(folder)
    try:
        write_whole(path, project_file(study, offsets))
    except OSError as error:
        raise AtworkError(f"{path} cannot be written: {error.strerror}.") from None
    click.echo(
        f"Wrote {path}. Transcripts: {len(study.documents):,}; codes: {len(study.entries):,}; "
        f"codings: {len(study.codings):,}; excluded participants left out: {study.n_excluded:,}."
    )
    click.echo("The file holds participants' text: share it only as you may.")
    coded_texts = (coded.document.text for coded in study.documents if coded.selections)
    if offsets != "utf16" and any(map(astral_places, coded_texts)):
        click.echo("For NVivo, give --offsets utf16, or codings after an emoji may be shifted.")
