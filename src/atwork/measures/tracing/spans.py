"""Divide a participant's documents into spans, each with one origin."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from atwork.language.session import Session
from atwork.measures.tracing.copies import MAX_EDIT_WORDS, CopyIndex
from atwork.measures.tracing.paraphrases import MIN_SENTENCE_WORDS, trace_paraphrases
from atwork.measures.tracing.prose import Prose, Trace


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
    utterances = [Prose(text, speaker) for speaker, text in writing.utterances]
    transcript = CopyIndex(utterances, set(writing.stop_words))
    documents = [Prose(text) for text in writing.documents]
    traces = [_bridged(transcript.trace(document.words)) for document in documents]
    open_sentences = [
        (own, words, document.excerpt(words), before)
        for document, own in zip(documents, traces, strict=True)
        for words in document.sentences()
        if (before := _open_until(own[words.start : words.stop], len(utterances)))
    ]
    found = trace_paraphrases(
        [text for _, _, text, _ in open_sentences],
        [before for *_, before in open_sentences],
        utterances,
        session,
    )
    for (own, words, *_), trace in zip(open_sentences, found, strict=True):
        for word in words:
            if (held := own[word]) is None or (trace and _was_taken(held, trace)):
                own[word] = trace
    return [
        span
        for number, (document, own) in enumerate(zip(documents, traces, strict=True))
        for span in _spans(number, document, own, utterances)
    ]


def _open_until(sentence: list[Trace | None], n_utterances: int) -> int:
    """The utterance before which a response may have given the sentence; 0 if none can have.

    That a prompt has it settles nothing: the person may have sent back what they reworded.
    """
    not_copied = [
        trace.utterance if trace else n_utterances
        for trace in sentence
        if not trace or trace.origin != "copied"
    ]
    if len(sentence) < MIN_SENTENCE_WORDS or 2 * len(not_copied) <= len(sentence):
        return 0
    return median_high(not_copied)


def _was_taken(held: Trace, first: Trace) -> bool:
    """Whether words that a prompt has were in a response before it, in another wording."""
    is_later = held.utterance > first.utterance
    return is_later and held.origin != "copied" and first.origin == "paraphrased"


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
    number: int, document: Prose, traces: list[Trace | None], utterances: Sequence[Prose]
) -> Iterator[Span]:
    """The spans tile the document: what lies between two words goes with the first."""
    cuts = [
        word for word in range(1, len(traces)) if not _continues(traces[word - 1], traces[word])
    ]
    for first, stop in pairwise([0, *cuts, len(traces)] if traces else []):
        start = document.place(first)[0] if first else 0
        end = document.place(stop)[0] if stop < len(traces) else len(document.text)
        span = Span(number, start, end, stop - first, "untraced")
        if (opening := traces[first]) and (closing := traces[stop - 1]):
            source = utterances[opening.utterance]
            span = span._replace(
                origin=opening.origin,
                utterance=opening.utterance,
                source_start=source.place(opening.words[0])[0],
                source_end=source.place(closing.words[-1])[1],
            )
        yield span
