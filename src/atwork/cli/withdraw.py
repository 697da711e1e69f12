from pathlib import Path

import click

from atwork.cli import STUDY


@click.command("withdraw")
@click.argument("participant", metavar="ID")
@click.option("--study", "folder", type=STUDY, required=True, help="The study's folder.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(participant: str, folder: Path, yes: bool) -> None:
    """Remove a participant from every file of a study, for good."""
    from atwork.importing.draft import drafting
    from atwork.sharing.withdrawal import Withdrawal

    with drafting(folder) as draft:
        withdrawal = Withdrawal(draft, participant)
        click.echo("\n  ".join([f"Withdrawing {withdrawal.who} removes:", *withdrawal.describe()]))
        if not yes:
            click.confirm("This cannot be undone. Go on?", abort=True)
        withdrawal.carry_out()
    click.echo(f"{withdrawal.who} is withdrawn. Run `atwork build` for results without them.")
    click.echo(
        "Copies elsewhere, such as raw files, backups and git's history, are yours to clear."
    )
    if withdrawal.left:
        raise click.ClickException(
            "These files are your own, and still hold their words. Edit or delete each:\n  "
            + "\n  ".join(map(withdrawal.name_of, withdrawal.left))
        )
