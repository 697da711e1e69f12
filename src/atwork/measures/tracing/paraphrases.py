"""Find the sources of reworded sentences: nearest by embedding, confirmed by cross-encoder."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from atwork.language.session import Session
from atwork.measures.tracing.text import Text, Trace

MIN_SENTENCE_WORDS = 7
MIN_COSINE = 0.6
MIN_SCORE = 0.8
SENTENCES_PER_SEARCH = 256


class Source(NamedTuple):
    utterance: int
    words: range
    text: str


def trace_paraphrases(
    sentences: Sequence[str], utterances: Sequence[Text], session: Session
) -> list[Trace | None]:
    by_model, by_person = (list(_sources(utterances, speaker)) for speaker in ("assistant", "user"))
    traces: list[Trace | None] = [None] * len(sentences)
    found = _confirmed(sentences, by_model, [len(utterances)] * len(sentences), session)
    # The response may itself only reword what the person wrote before it.
    earlier = _confirmed(
        [sentences[number] for number in found],
        by_person,
        [source.utterance for source in found.values()],
        session,
    )
    for nth, (number, source) in enumerate(found.items()):
        origin, first = ("echoed", earlier[nth]) if nth in earlier else ("paraphrased", source)
        traces[number] = Trace(origin, first.utterance, first.words)
    return traces


def _sources(utterances: Sequence[Text], speaker: str) -> Iterator[Source]:
    seen = set()
    for number, utterance in enumerate(utterances):
        for words in utterance.sentences() if utterance.speaker == speaker else ():
            if len(words) >= MIN_SENTENCE_WORDS and (text := utterance.excerpt(words)) not in seen:
                seen.add(text)
                yield Source(number, words, text)


def _confirmed(
    sentences: Sequence[str], sources: list[Source], before: list[int], session: Session
) -> dict[int, Source]:
    """For each sentence that has one, its source among the utterances before a given one."""
    if not sentences or not sources:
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
