"""Suggestions that also weigh a chat model's answers, by how well they match the coders'."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from atwork.coding.chat_questions import (
    BEFORE_LETTERS,
    PIECE_LETTERS,
    Answer,
    BadReply,
    Question,
    passage,
    questions,
    read_answer,
    request,
)
from atwork.coding.chat_server import ChatServer, Completion, ServerFault
from atwork.coding.embeddings import Embeddings
from atwork.coding.features import Numbers
from atwork.coding.logistic import Table
from atwork.coding.material import Code, Material, Place, Utterance
from atwork.coding.passes import Pass
from atwork.coding.suggester import Suggester, Suggestion
from atwork.errors import AtworkError
from atwork.study.cache import Cache, digest
from atwork.terminal import say

ROOM = PIECE_LETTERS + BEFORE_LETTERS  # in tokens, at one a letter
MOST_TRIES_IN_VAIN = 10
MORE_ROOM = (
    f"It needs a context of {ROOM:,} tokens more than the codes take. Raise it with --ctx-size in "
    "llama.cpp or OLLAMA_CONTEXT_LENGTH in Ollama, or shorten the codes' descriptions."
)


class Opinions(NamedTuple):
    votes: Table  # 1 or 0 for each utterance and code, and NaN where there was no answer
    quotes: dict[tuple[Place, str], tuple[str, int]]


class ChatSuggester(Suggester):
    """It asks about coded utterances too, which shows what the model's word is worth."""

    def __init__(
        self, material: Material, embeddings: Embeddings, server: ChatServer, cache_dir: str
    ) -> None:
        super().__init__(material, embeddings)
        self.server, self.cache_dir = server, cache_dir
        self._opinions: dict[tuple[Code, ...], Opinions] = {}

    def suggest(self, coded: Pass, groups: Numbers | None = None) -> list[Suggestion]:
        if not coded.is_open.any():
            return []
        codes = tuple(self.material.codes[number] for number in coded.codes)
        if codes not in self._opinions:
            self._opinions[codes] = Inquiry(self.server, codes, self.cache_dir).ask(self.material)
        votes, quotes = self._opinions[codes]
        is_answered = ~np.isnan(votes[:, 0])
        # Silence is not a no, so what has no answer is fitted and counted as with no chat model.
        alone = self._suggest(coded._replace(is_open=coded.is_open & ~is_answered), groups)
        advised = self._suggest(coded._replace(is_open=coded.is_open & is_answered), groups, votes)
        for row, found in enumerate(advised):
            if quoted := quotes.get((found.place, found.code)):
                advised[row] = found._replace(quote=quoted[0], quote_start=quoted[1])
        return alone + advised


class Inquiry:
    """The questions about one kind of code. Each answer is cached as it comes."""

    def __init__(self, server: ChatServer, codes: Sequence[Code], cache_dir: str) -> None:
        self.server, self.codes, self.cache_dir = server, codes, cache_dir
        self.has_room = False
        self.failures: Counter[str] = Counter()
        self.n_answers = self.n_false_codes = self.n_false_quotes = 0

    def ask(self, material: Material) -> Opinions:
        asked = list(questions(material.utterances))
        kind = "subtasks" if self.codes[0].is_subtask else "inductive codes"
        say(f"Asking {len(asked):,} question(s) on {kind}, less what the cache holds.")
        votes, quotes = np.zeros((len(material.utterances), len(self.codes))), {}
        for question in tqdm(asked, desc="Questions", disable=None, leave=False):
            said = material.utterances[question.number]
            try:
                found = self._codes_found(question, said)
            except BadReply as fault:
                self._note(fault, len(asked))
                votes[question.number] = np.nan
                continue
            for column, first, last in found:
                start, end = said.spans[first][0], said.spans[last][1]
                quotes[said.place, self.codes[column].code] = said.text[start:end], start
                votes[question.number, column] = 1
        is_unanswered = np.isnan(votes).any(1)
        votes[is_unanswered] = np.nan
        say(
            f"  It answered {self.n_answers:,}. Dropped {self.n_false_codes:,} code(s) and "
            f"{self.n_false_quotes:,} quote(s) that do not exist."
        )
        if self.failures:
            say(
                f"  The other replies were of no use ({self._faults()}). "
                f"So {is_unanswered.sum():,} utterance(s) rest on the embedding model alone."
            )
        return Opinions(votes, quotes)

    def _codes_found(self, question: Question, said: Utterance) -> list[tuple[int, int, int]]:
        """The key has the participant, so that what two people both said is erased with each."""
        person, asking = said.place.participant_id, request(self.codes, question.passage)
        source = str(self.server.url), self.server.model
        key = digest("chat", source, asking, person, said.text, said.spans, question.start)
        stored = Cache(self.cache_dir, person).remember(
            key, lambda: read_answer(self._complete(asking), self.codes, said, question.start)
        )
        answer = Answer(*stored)
        self.n_false_codes += answer.n_false_codes
        self.n_false_quotes += answer.n_false_quotes
        if not answer.found and (answer.n_false_codes or answer.n_false_quotes):
            raise BadReply("wholly invented")
        self.n_answers += 1
        return answer.found

    def _complete(self, asking: dict[str, Any]) -> Completion:
        if not self.has_room:
            self._check_room()
        try:
            return self.server.complete(asking)
        except ServerFault:
            self._try_out("")  # if this fails too, the fault is not that one question's
            raise BadReply("an error") from None

    def _check_room(self) -> None:
        """Ollama cuts the start off a long prompt in silence, but its count then falls short."""
        short, long = self._try_out(""), self._try_out("so " * ROOM)
        if not short or not long:
            say(f"  The server counts no tokens, so its context cannot be checked. {MORE_ROOM}")
        elif long - short < 0.98 * ROOM:
            raise AtworkError(f"{self.server.url} cuts long prompts short. {MORE_ROOM}")
        self.has_room = True

    def _try_out(self, text: str) -> int | None:
        """The tokens that the server read, of a question with no transcript in it."""
        try:
            completion = self.server.complete(
                request(self.codes, passage(text)) | {"max_tokens": 16}
            )
        except ServerFault as fault:
            remedy = MORE_ROOM if text else "Run this again to go on from the answers so far."
            raise AtworkError(f"{self.server.url} failed. {fault} {remedy}") from None
        return completion.usage.prompt_tokens if completion.usage else None

    def _note(self, fault: BadReply, n_questions: int) -> None:
        self.failures[str(fault)] += 1
        if not self.n_answers and self.failures.total() >= min(MOST_TRIES_IN_VAIN, n_questions):
            raise AtworkError(
                f"{self.server.model} has given no reply that can be used ({self._faults()}). "
                "Try a larger model, or one that does not think aloud."
            )

    def _faults(self) -> str:
        return ", ".join(f"{reason}: {count:,}" for reason, count in self.failures.most_common())
