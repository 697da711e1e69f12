"""A chat model at an OpenAI-compatible address, which gets text only with the user's consent."""

import os
import re
from collections.abc import Collection
from ipaddress import ip_address
from typing import Any

import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError

from atwork.errors import AtworkError

KEY = "ATWORK_CHAT_KEY"
RETRIES = 3
TIMEOUT = httpx2.Timeout(600, connect=10)
HEADERS = {"host", "accept", "content-type", "content-length"}
OLLAMA_CLOUD = re.compile(r"[:-]cloud\s*$", re.IGNORECASE)  # a local Ollama passes these on
REMEDIES = {
    401: f"Put this server's key in {KEY}.",
    404: "Check the model's name, and that the address ends as the server's does, often in /v1.",
    **dict.fromkeys((301, 302, 303, 307, 308), "No redirect is followed: give the last address."),
}


class ServerFault(Exception):
    """No completion came back. The message may hold the server's own words, but not the key."""


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


def permitted(address: str, model: str, consent: Collection[str]) -> httpx2.URL:
    """The address as the client reads it, if each other machine that would get text is named."""
    try:
        url = httpx2.URL(address)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query:
        raise AtworkError(
            "--chat-url needs an address such as http://localhost:11434/v1, with no password or "
            f"query. A key goes in the environment variable {KEY}."
        )
    hosts = [] if _is_this_machine(url.host) else [url.host]
    is_clear = bool(hosts) and url.scheme == "http"
    for host in hosts + (["ollama.com"] if OLLAMA_CLOUD.search(model) else []):
        if host not in map(str.lower, consent):
            raise AtworkError(
                f"This would send participants' text and the codebook off this machine, to {host}"
                f"{', unencrypted' if is_clear else ''}. If their consent allows that, add "
                f"--send-text-to {host}"
            )
    return url


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"  # any other name could point anywhere


class ChatServer:
    def __init__(self, address: str, model: str, consent: Collection[str] = ()) -> None:
        self.url, self.model = permitted(address, model, consent), model
        self._key = os.environ.get(KEY, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise AtworkError(f"{KEY} holds a space, or a letter that no key has. Set it again.")
        # Proxy variables and redirects would each take the text to a machine that was not named.
        transport = httpx2.Client(
            trust_env=False, follow_redirects=False, event_hooks={"request": [self._sign]}
        )
        self._client = openai.OpenAI(
            base_url=self.url,
            api_key="unused",
            http_client=transport,
            timeout=TIMEOUT,
            max_retries=RETRIES,
        )

    def complete(self, request: dict[str, Any]) -> Completion:
        try:
            # The client's own reading of a reply checks nothing.
            body = request | {"model": self.model}
            reply = self._client.post("/chat/completions", body=body, cast_to=httpx2.Response)
            return Completion.model_validate_json(reply.content)
        except ValidationError:
            fault = "Its answer is not that of a chat model. Check the address."
        except openai.APIConnectionError as error:
            fault = f"It did not answer: {self._shown(error.__cause__)}. Check that it is running."
        except openai.APIStatusError as error:
            # A server that rejects a key often repeats a part of it.
            status = 401 if error.status_code == 403 else error.status_code
            said = "" if status == 401 else f": {self._shown(error.body)}"
            fault = f"It gave HTTP {error.status_code}{said}. {REMEDIES.get(status, '')}"
        raise ServerFault(fault.strip())

    def _sign(self, request: httpx2.Request) -> None:
        """The client adds headers from OPENAI_ variables, which are meant for another service."""
        for name in set(request.headers) - HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _shown(self, said: Any) -> str:
        text = str(said.get("message", said) if isinstance(said, dict) else said)
        return repr((text.replace(self._key, "[key]") if self._key else text)[:300])
