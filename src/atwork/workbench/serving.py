"""What both pages share: an address that only this user knows, and the saving of decisions."""

import hashlib
import logging
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, render_template, request
from pydantic import TypeAdapter, ValidationError
from waitress.server import create_server

from atwork.errors import AtworkError
from atwork.importing.draft import drafting
from atwork.study import folders, store
from atwork.study.cells import fold
from atwork.study.scaffold import check_seed_files

LOOPBACK = "127.0.0.1"
KEY_FILE = ".atwork-key"
PORTS = range(20_000, 30_000)  # below those that systems hand out
MOST_REQUEST_BYTES = 10_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",  # or the browser would keep participants' text on disk
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Python asks the Windows registry, where other programs often call a script plain text.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


class Refused(Exception):
    """A decision that can never be saved. After an AtworkError, the page tries again."""


def prepare(folder: Path) -> None:
    """Undo a save that a kill cut short. If another command is at work, it has done so."""
    folders.require_study(folder)
    if (folder / store.JOURNAL).is_dir():
        with folders.exclusive(folder):
            store.recover(folder)
    check_seed_files(folder)


def known_spelling(name: str, known: Iterable[str | None]) -> str:
    """A name typed in another letter case must not become a second person."""
    if not (name := " ".join(name.split())):
        raise AtworkError("Give your name, as it should stand in the study.")
    return next((other for other in known if other and fold(other) == fold(name)), name)


def new_page(name: str, folder: Path, decision: Any, decide: Callable[..., None]) -> Blueprint:
    """A page whose decisions, of the given type, are each entered in a draft of the seeds."""
    page = Blueprint(name, __name__, static_folder="static")
    read = TypeAdapter(decision).validate_python
    one_at_a_time = threading.Lock()

    @page.get("/")
    def html() -> str:
        return render_template("page.html", name=name)

    @page.post("/decisions")
    def save() -> dict[str, Sequence[str]]:
        decisions, refusals = request.json, []
        with one_at_a_time, drafting(folder) as draft:
            for one in decisions:
                try:
                    decide(draft, read(one))
                except (Refused, ValidationError) as fault:
                    reason = fault if isinstance(fault, Refused) else "A seed cannot hold it."
                    refusals.append(f"{one.get('about', '')}. {reason}")
            draft.save()
        return {"refusals": refusals}

    return page


def secret_for(folder: Path, *purpose: str) -> str:
    """The same at each start, so that an open tab can save what it holds after a restart."""
    if not (path := folder / KEY_FILE).exists():
        path.touch(0o600)
    if not path.stat().st_size:
        with path.open("wb") as file:
            file.write(secrets.token_bytes(32))
    message = repr((os.fspath(folder.resolve()), *purpose)).encode()
    return hashlib.blake2b(message, key=path.read_bytes()[:64], digest_size=16).hexdigest()


def guarded(page: Blueprint, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES)
    app.register_blueprint(page, url_prefix=f"/{secret}")

    @app.before_request
    def refuse_other_pages() -> None:
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403)

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(HEADERS)
        if response.status_code == 200 and (kind := MEDIA_TYPES.get(Path(request.path).suffix)):
            response.mimetype = kind
        return response

    app.register_error_handler(AtworkError, lambda error: ({"error": str(error)}, 503))
    app.register_error_handler(Refused, lambda error: ({"error": str(error)}, 404))
    return app


def serve(page: Blueprint, folder: Path, person: str, open_browser: bool) -> None:
    secret = secret_for(folder, page.name, person)
    listener = _listen(PORTS[int(secret, 16) % len(PORTS)])
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{secret}/"
    print(f"{person}'s page is at {address}\nCtrl-C ends it.", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(guarded(page, secret), sockets=[listener]).run()


def _listen(port: int) -> socket.socket:
    with suppress(OSError):
        return socket.create_server((LOOPBACK, port))
    return socket.create_server((LOOPBACK, 0))
