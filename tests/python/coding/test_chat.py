"""`atwork suggest` with a chat model: a mock on loopback, and its faults.

The consent guard is tested only where no client exists, so that no other host can be reached.
"""

import json
import random
import sqlite3
import threading
from collections import Counter
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from studies import make_study, read_rows, write_seed

from atwork.cli.main import cli
from atwork.coding import chat_questions, chat_server, run
from atwork.coding.chat import ChatSuggester
from atwork.coding.chat_server import ChatServer, Completion, permitted
from atwork.coding.embeddings import Embeddings
from atwork.coding.material import Code, Place, Utterance, read_material
from atwork.coding.passes import passes, read_codings
from atwork.coding.sentences import sentence_spans
from atwork.errors import AtworkError
from atwork.study.folders import SUGGESTIONS

CODES = [f"code {name}" for name in "uvwxyz"]
KEY = "sk-of-this-server"
_rng = random.Random(1)
# No wording gives a code away, so only the mock can know it.
TRUTH = {
    (person, str(turn)): (_rng.choice(CODES), f"Herons {_rng.randrange(10**9)}.")
    for person in "ABCDEF"
    for turn in range(1, 13)
}
OPEN = {place: truth for place, truth in TRUTH.items() if place[0] in "EF"}


def completion(content, finish_reason="stop", **message):
    message["content"] = content if content is None or type(content) is str else json.dumps(content)
    return 200, {"choices": [{"message": message, "finish_reason": finish_reason}]}


def listing(*pairs):
    return completion({"codes": [{"code": code, "quote": quote} for code, quote in pairs]})


def oracle(text):
    return listing(*(pair for pair in TRUTH.values() if pair[1] in text))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock, body = self.server, self.rfile.read(int(self.headers["content-length"])).decode()
        mock.seen.append((dict(self.headers), body))
        messages = [message["content"] for message in json.loads(body)["messages"]]
        text = json.loads(messages[1])["text"]
        is_trial = not text.replace("so ", "")
        mock.asked += [] if is_trial else [text]
        status, reply = mock.fault or (listing() if is_trial else mock.reply(text))
        if status is None:
            return  # hangs up
        if isinstance(reply, dict):
            read = min(len(" ".join(messages).split()), mock.context)
            reply = json.dumps(reply | {"usage": {"prompt_tokens": read}})
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.send_header("location", mock.location)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.url = mock.location = f"http://127.0.0.1:{mock.server_port}/v1"
        mock.seen, mock.asked, mock.reply, mock.fault, mock.context = [], [], oracle, None, 10**6
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        try:
            yield mock
        finally:
            mock.shutdown()


@pytest.fixture
def mock():
    with serving() as server:
        yield server


def vectors(material, _=None):
    rng, sizes = np.random.default_rng(0), (material.starts[-1], *[len(material.codes)] * 2)
    return Embeddings(*(rng.normal(size=(n, 8)).astype(np.float32) / 20 for n in sizes))


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A to D are coded, E and F are not, and G is excluded."""
    monkeypatch.setattr(run, "embed_material", vectors)
    rows = [
        {"participant_id": person, "turn": turn, "speaker": "user", "code": code, "quote": quote}
        for (person, turn), (code, quote) in (TRUTH | {("G", "1"): ("", "Left out.")}).items()
    ]
    return make_study(
        tmp_path / "study",
        {"cache_dir": "cache", "embedding_model": "embedder"},
        base=None,
        participants="participant_id,excluded\nA,\nB,\nC,\nD,\nE,\nF,\nG,yes\n",
        subtasks=[{"subtask_id": code, "parent_id": "", "name": "Topic"} for code in CODES],
        utterances=[
            {name: row[name] for name in Place._fields} | {"text": f"Well. {row['quote']} Bye."}
            for row in rows
        ],
        codes=[row for row in rows if row["participant_id"] in "ABCD"],
    )


def atwork(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def suggest(study, mock, model="m"):
    done = atwork("suggest", study, "--chat-url", mock.url, "--chat-model", model)
    assert done.exit_code == 0, done.output
    return read_rows(study / SUGGESTIONS), done.output


def chosen(rows):
    return {
        (row["participant_id"], row["turn"]): (row["code"], row["quote"])
        for row in rows
        if row["chosen"] == "true"
    }


@pytest.mark.parametrize("is_coded", [True, False])
def test_a_good_model_is_believed_and_quoted(study, mock, is_coded):
    if not is_coded:
        write_seed(study, "codes", None)
    rows, _ = suggest(study, mock)
    expected = OPEN if is_coded else TRUTH
    assert chosen(rows) == expected
    assert Counter((row["participant_id"], row["turn"]) for row in rows) == dict.fromkeys(
        expected, 5
    )
    assert {row["quote_start"] for row in rows if row["chosen"] == "true"} == {"6"}
    assert {row["model"] for row in rows} == {"embedder + m"}
    assert len(mock.asked) == 72 and not any("Left out" in body for _, body in mock.seen)


def test_a_model_that_guesses_three_codes_each_is_not_believed(study, mock):
    rng = random.Random(2)
    mock.reply = lambda text: listing(*((code, text) for code in rng.sample(CODES, 3)))
    rows, _ = suggest(study, mock)
    assert sum(row["chosen"] == "true" for row in rows) == pytest.approx(24, rel=0.1)
    guessed = [float(row["probability"]) for row in rows if row["quote"].count(".") == 3]
    assert len(guessed) > 50 and np.mean(guessed) < 0.24  # 1/6 by chance, and 1/3 if believed


def test_a_bad_reply_is_no_answer_and_is_asked_for_again(study, mock):
    atwork("suggest", study)
    alone = read_rows(study / SUGGESTIONS)
    faults = [
        completion({"codes": []}, "length"),
        completion({"codes": []}, "content_filter"),
        completion({"codes": []}, refusal="No."),
        completion(None),
        completion("There are no codes."),
        completion({}),
        completion({"codes": [["code u"]]}),
        (200, {"choices": []}),
        (200, "<html>"),
        (400, {"error": {"message": "Herons are forbidden"}}),
        (500, {}),
        listing(("code q", "Well"), ("code u", "Never said"), ("code u", " ")),
    ]
    replies = {TRUTH["E", str(turn)][1]: fault for turn, fault in enumerate(faults, 1)}
    mock.reply = lambda text: replies.get(text[6:-5]) or oracle(text)
    rows, output = suggest(study, mock)
    assert "Dropped 1 code(s) and 2 quote(s)" in output and "So 12 utterance(s) rest" in output
    assert "an error: 4, refused: 2, cut off: 1" in output and "Herons" not in output
    assert chosen(rows[60:]) == {place: OPEN[place] for place in OPEN if place[0] == "F"}
    assert sum(row["chosen"] == "true" for row in rows[:60]) == pytest.approx(12, rel=0.1)
    assert [float(row["probability"]) for row in rows[:60]] == pytest.approx(
        [float(row["probability"]) for row in alone[:60]], abs=0.02
    )
    mock.reply, mock.asked = oracle, []
    suggest(study, mock)
    assert len(mock.asked) == 11


def test_it_retries_stops_with_the_server_and_resumes(study, mock):
    def flaky(text):
        if len(set(mock.asked)) > 20:
            mock.fault = 503, {}
        return mock.fault or (oracle(text) if mock.asked.count(text) > 1 else (429, {}))

    mock.reply = flaky
    with pytest.raises(AtworkError, match=r"HTTP 503.* go on from the answers so far"):
        suggest(study, mock)
    assert not (study / SUGGESTIONS).exists()
    mock.reply, mock.fault, mock.asked = oracle, None, []
    rows, _ = suggest(study, mock)
    assert len(mock.asked) == 52 and chosen(rows) == OPEN
    mock.seen.clear()
    assert suggest(study, mock)[0] == rows and not mock.seen
    suggest(study, mock, model="another")
    assert len(mock.asked) == 52 + 72


@pytest.mark.parametrize(
    ("setting", "value", "message", "n_asked"),
    [
        ("fault", (401, {"error": {"message": KEY[:9]}}), "key in ATWORK_CHAT_KEY", 0),
        ("fault", (404, {"error": {"message": f"No {KEY}\x1b"}}), r"No \[key\]\\x1b.*/v1", 0),
        ("fault", (200, "<html>"), "not that of a chat model", 0),
        ("fault", (None, None), "did not answer", 0),
        ("context", 2048, "cuts long prompts short", 0),
        ("reply", lambda _: completion("{", "length"), r"be used \(cut off: 10\)", 10),
    ],
)
def test_a_useless_server_stops_the_run(study, mock, monkeypatch, setting, value, message, n_asked):
    monkeypatch.setenv("ATWORK_CHAT_KEY", KEY)
    monkeypatch.setattr(chat_server, "RETRIES", 0)
    setattr(mock, setting, value)
    with pytest.raises(AtworkError, match=message) as raised:
        suggest(study, mock)
    assert KEY[:9] not in str(raised.value)
    assert len(mock.asked) == n_asked and not (study / SUGGESTIONS).exists()


@pytest.mark.parametrize("key", ["", KEY])
def test_text_and_keys_go_nowhere_else(study, mock, monkeypatch, key):
    with serving() as elsewhere:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS"):
            monkeypatch.setenv(f"OPENAI_{name}", "X-Key: foreign")
        monkeypatch.setenv("ATWORK_CHAT_KEY", f"{key}\n")
        mock.location = elsewhere.url
        mock.reply = lambda text: (307, {}) if len(mock.asked) == 1 else oracle(text)
        _, output = suggest(study, mock)
    assert "an error: 1" in output and not elsewhere.seen
    assert "foreign" not in str(mock.seen)
    signed = {headers.get("authorization") for headers, _ in mock.seen}
    assert signed == {f"Bearer {key}" if key else None}
    stored = [path.read_bytes() for path in study.rglob("*") if path.is_file()]
    assert KEY.encode() not in b"".join([output.encode(), *stored])


def test_the_cache_holds_no_text_and_forgets_who_withdraws(study, mock):
    suggest(study, mock)
    path = study / "cache" / "cache.sqlite"
    assert b"Herons" not in path.read_bytes() and b"code " not in path.read_bytes()
    assert atwork("withdraw", "E", "--study", study, "--yes").exit_code == 0
    with closing(sqlite3.connect(path)) as cache:
        assert cache.execute("select count(*) from entries").fetchone() == (60,)


def test_a_reopened_utterances_own_codes_change_nothing(study, mock):
    material = read_material(study)
    (coded,) = passes(material, read_codings(study, material), [], "any")
    again = material.people == 0
    coded = coded._replace(is_open=coded.is_open | again, is_example=coded.is_example & ~again)
    inverted = coded._replace(
        by_utterance=coded.by_utterance ^ again[:, None],
        by_sentence=coded.by_sentence ^ np.repeat(again, 3)[:, None],
    )
    server = ChatServer(mock.url, "m")
    suggester = ChatSuggester(material, vectors(material), server, study / "cache")
    found = suggester.suggest(coded)
    assert len(found) == 5 * 36 and found == suggester.suggest(inverted)


def test_a_long_utterance_and_many_codes(study, mock):
    needle = "The **last** of the herons’ ledgers."
    text = "Filler goes here. " * 2000 + needle + " " + "字" * 6000
    at = {"participant_id": "E", "turn": 1, "speaker": "assistant"}
    write_seed(study, "utterances", [at | {"text": text}, at | {"turn": 2, "text": " "}])
    write_seed(study, "codes", None)
    write_seed(
        study, "subtasks", [{"subtask_id": n, "parent_id": "", "name": n} for n in range(120)]
    )
    pair = "117", "last of the herons' ledgers"
    mock.reply = lambda text: listing(*[pair] * (needle in text))
    rows, _ = suggest(study, mock)
    assert "".join(mock.asked) == text and max(map(len, mock.asked)) <= 2500
    assert chosen(rows) == {("E", "1"): ("117", needle)} and len(rows) == 10


@given(st.text("ab. \n", max_size=60), st.integers(1, 20))
def test_pieces_hold_the_whole_text_within_the_limit(text, limit):
    said = Utterance(Place("A", 1, "user"), "main", text, sentence_spans(text) or [(0, 0)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chat_questions, "PIECE_LETTERS", limit)
        pieces = [text[start:end] for start, end in chat_questions.pieces(said)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece.strip() and len(piece) <= limit for piece in pieces)


def test_a_repeated_quote_is_found_in_the_piece_that_was_asked_about():
    said = Utterance(Place("A", 1, "user"), "main", "Yes. No. Yes.", [(0, 4), (5, 8), (9, 13)])
    reply = Completion.model_validate(listing(("x", "Yes"), ("X", "No"), ("x", "Maybe"))[1])
    codes = [Code("x", "x", "", True, True)]
    assert chat_questions.read_answer(reply, codes, said, 5) == ([(0, 2, 2)], 1, 1)


@pytest.mark.parametrize(
    ("address", "model", "host"),
    [
        ("https://Chat.Example.invalid/v1", "m", "chat.example.invalid"),
        ("http://localhost.example.invalid", "m", "localhost.example.invalid"),
        ("http://127.0.0.1.example.invalid", "m", "127.0.0.1.example.invalid"),
        ("http://192.0.2.1:8080/localhost", "m", "192.0.2.1"),
        ("http://[2001:db8::1]/v1", "m", "2001:db8::1"),
        ("http://localhost:11434/v1", "gpt-oss:120b-cloud", "ollama.com"),
    ],
)
def test_another_machine_must_be_named(address, model, host):
    for consent in ([], ["other.invalid"], ["invalid"]):
        with pytest.raises(AtworkError, match=f"--send-text-to {host}$"):
            permitted(address, model, consent)
    assert permitted(address, model, [host.upper()])


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:1", "127.0.0.2", "[::1]:8080"])
def test_this_machine_needs_no_consent(host):
    assert permitted(f"http://{host}/v1", "m", []).path == "/v1"


@pytest.mark.parametrize(
    "address",
    [
        "localhost:1",
        "http://",
        "http://localhost:x",
        "http://secret@localhost",
        "http://[::1]?secret",
    ],
)
def test_an_odd_address_is_refused_and_not_repeated(address):
    with pytest.raises(AtworkError, match="needs an address") as raised:
        permitted(address, "m", [])
    assert "secret" not in str(raised.value)


def test_the_command_makes_no_client_without_consent(study, monkeypatch):
    made = []
    monkeypatch.setattr(chat_server.openai, "OpenAI", lambda **given: made.append(given))
    monkeypatch.setattr(run, "suggest_study", lambda *_: [])
    asking = "suggest", study, "--chat-url", "http://far.invalid/v1", "--chat-model", "m"
    with pytest.raises(AtworkError, match=r"to far\.invalid, unencrypted"):
        atwork(*asking)
    assert "needs both" in atwork(*asking[:4]).output and not made
    atwork(*asking, "--send-text-to", "far.invalid")
    assert [str(given["base_url"]) for given in made] == ["http://far.invalid/v1"]
