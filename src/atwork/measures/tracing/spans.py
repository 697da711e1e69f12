"""Divide a participant's documents into spans, each with one origin."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from atwork.language.session import Session
from atwork.measures.tracing.copies import MAX_EDIT_WORDS, Transcript
from atwork.measures.tracing.paraphrases import MIN_SENTENCE_WORDS, trace_paraphrases
from atwork.measures.tracing.text import Text, Trace


class Writing(NamedTuple):
    documents: list[str]
    utterances: list[tuple[str, str]]  # speaker and text, in order
    stop_words: list[str]


class Span(NamedTuple):
    document: int
    start_char: int
    end_char: int
    n_words: int
    origin: str
    utterance: int | None = None
    source_start: int | None = None
    source_end: int | None = None


def trace_spans(writing: Writing, session: Session) -> list[Span]:
    utterances = [Text(text, speaker) for speaker, text in writing.utterances]
    transcript = Transcript(utterances, set(writing.stop_words))
    documents = [Text(text) for text in writing.documents]
    traces = [_bridged(transcript.trace(document.words)) for document in documents]
    open_sentences = [
        (own, words, document.excerpt(words))
        for document, own in zip(documents, traces, strict=True)
        for words in document.sentences()
        if len(words) >= MIN_SENTENCE_WORDS
        and 2 * sum(own[word] is None for word in words) > len(words)
    ]
    found = trace_paraphrases([text for *_, text in open_sentences], utterances, session)
    for (own, words, _), trace in zip(open_sentences, found, strict=True):
        for word in words:
            own[word] = own[word] or trace
    return [
        span
        for number, (document, own) in enumerate(zip(documents, traces, strict=True))
        for span in _spans(number, document, own, utterances)
    ]


def _continues(before: Trace | None, after: Trace | None) -> bool:
    if before is None or after is None:
        return before is after
    gap = after.words.start - before.words.stop
    return before == after or (before[:2] == after[:2] and 0 <= gap <= MAX_EDIT_WORDS)


def _bridged(traces: list[Trace | None]) -> list[Trace | None]:
    """A few words changed inside a copy belong to it."""
    traced = [word for word, trace in enumerate(traces) if trace]
    for left, right in pairwise(traced):
        if right - left <= MAX_EDIT_WORDS + 1 and _continues(traces[left], traces[right]):
            traces[left:right] = [traces[left]] * (right - left)
    return traces


def _spans(
    number: int, document: Text, traces: list[Trace | None], utterances: Sequence[Text]
) -> Iterator[Span]:
    """The spans tile the document: what lies between two words goes with the first."""
    cuts = [
        word for word in range(1, len(traces)) if not _continues(traces[word - 1], traces[word])
    ]
    for first, stop in pairwise([0, *cuts, len(traces)] if traces else []):
        start = document.starts[first] if first else 0
        end = document.starts[stop] if stop < len(traces) else len(document.text)
        span = Span(number, start, end, stop - first, "untraced")
        if (opening := traces[first]) and (closing := traces[stop - 1]):
            source = utterances[opening.utterance]
            span = span._replace(
                origin=opening.origin,
                utterance=opening.utterance,
                source_start=source.starts[opening.words[0]],
                source_end=source.ends[closing.words[-1]],
            )
        yield span
