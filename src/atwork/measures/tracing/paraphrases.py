"""Find the sources of reworded sentences: nearest by embedding, confirmed by cross-encoder."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from atwork.language.session import Session
from atwork.measures.tracing.prose import Prose, Trace

ORIGINS = {"assistant": "paraphrased", "user": "echoed"}
MIN_SENTENCE_WORDS = 7
MIN_COSINE = 0.6
MIN_SCORE = 0.8
SENTENCES_PER_SEARCH = 256


class Sentence(NamedTuple):
    utterance: int
    words: range
    text: str


def trace_paraphrases(
    sentences: Sequence[str], before: Sequence[int], utterances: Sequence[Prose], session: Session
) -> list[Trace | None]:
    """Each sentence's first wording, if a response had it before the utterance given.

    A response may only reword a prompt, and that prompt an earlier response, so the search
    goes back from one speaker to the other until neither had it earlier.
    """
    sources = {speaker: list(_sources(utterances, speaker)) for speaker in ORIGINS}
    traces: list[Trace | None] = [None] * len(sentences)
    sought = dict(enumerate(before))
    for speaker in cycle(ORIGINS):
        numbers = list(sought)
        found = _confirmed(
            [sentences[number] for number in numbers], sources[speaker], [*sought.values()], session
        )
        sought = {numbers[nth]: source.utterance for nth, source in found.items()}
        for nth, source in found.items():
            traces[numbers[nth]] = Trace(ORIGINS[speaker], source.utterance, source.words)
        if not sought:
            break
    return traces


def _sources(utterances: Sequence[Prose], speaker: str) -> Iterator[Sentence]:
    seen = set()
    for number, utterance in enumerate(utterances):
        for words in utterance.sentences() if utterance.speaker == speaker else ():
            if len(words) >= MIN_SENTENCE_WORDS and (text := utterance.excerpt(words)) not in seen:
                seen.add(text)
                yield Sentence(number, words, text)


def _confirmed(
    sentences: Sequence[str], sources: list[Sentence], before: list[int], session: Session
) -> dict[int, Sentence]:
    """For each sentence that has one, its source among the utterances before a given one."""
    latest = max(before, default=0)
    sources = [source for source in sources if source.utterance < latest]
    if not sources:
        return {}
    wanted, offered = session.embed(sentences), session.embed([source.text for source in sources])
    spoken = np.array([source.utterance for source in sources])
    nearest = {}
    for start in range(0, len(sentences), SENTENCES_PER_SEARCH):
        block = slice(start, start + SENTENCES_PER_SEARCH)
        cosines = (wanted[block] @ offered.T) * (spoken < np.array(before[block])[:, None])
        for number, row in enumerate(cosines, start):
            if row.max() >= MIN_COSINE:
                nearest[number] = sources[row.argmax()]
    scores, _ = session.score(
        [(source.text, sentences[number]) for number, source in nearest.items()]
    )
    return {
        number: source
        for (number, source), score in zip(nearest.items(), scores, strict=True)
        if score >= MIN_SCORE
    }
