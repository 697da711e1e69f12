from pathlib import Path

import click

from atwork.cli import STUDY


@click.command("suggest")
@click.argument("folder", metavar="DIR", type=STUDY)
@click.option(
    "--chat-url",
    metavar="URL",
    help="Also ask a chat model at this OpenAI-compatible address, such as "
    "http://localhost:11434/v1. A key is read from ATWORK_CHAT_KEY.",
)
@click.option("--chat-model", metavar="NAME", help="The model's name on that server.")
@click.option(
    "--send-text-to",
    metavar="HOST",
    multiple=True,
    help="Consent to sending participants' text to this other machine.",
)
def command(
    folder: Path, chat_url: str | None, chat_model: str | None, send_text_to: tuple[str, ...]
) -> None:
    """Suggest codes for what nobody has coded, in seeds/suggestions.csv."""
    from atwork.coding.run import suggest_study

    server = None
    if chat_url and chat_model:
        from atwork.coding.chat_server import ChatServer

        server = ChatServer(chat_url, chat_model, send_text_to)
    elif (chat_url, chat_model, send_text_to) != (None, None, ()):
        raise click.UsageError("A chat model needs both --chat-url and --chat-model.")
    click.echo("\n".join(suggest_study(folder, server)))
