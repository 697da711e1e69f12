"""Find a report's copied words, with light edits, in time linear in the texts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from atwork.measures.tracing.prose import Prose, Trace

SEED_WORDS = 4
# An edit may replace this many words and leave the copy in one piece.
MAX_EDIT_WORDS = 4
# Shorter agreements arise by chance between texts on one topic.
MIN_MATCHED_WORDS = 8
MIN_CONTENT_WORDS = 4
# A stock phrase has many sources; only its first few are tried.
MAX_SOURCES = 8
# Words as alike as "patiance" and "patience" are one word, spelt two ways.
MIN_LIKENESS = 0.75


@dataclass
class Copy:
    utterance: int
    matches: list[tuple[int, int]]  # (report word, utterance word), both ascending


class CopyIndex:
    def __init__(self, utterances: Sequence[Prose], stop_words: Collection[str]) -> None:
        self.utterances, self.stop_words = utterances, stop_words
        self.seeds: dict[tuple[str, ...], list[tuple[int, int]]] = {}
        for number, utterance in enumerate(utterances):
            for place, seed in enumerate(_seeds(utterance.words)):
                sources = self.seeds.setdefault((utterance.speaker, *seed), [])
                if len(sources) < MAX_SOURCES:
                    sources.append((number, place))

    def copies(self, words: list[str], speaker: str) -> Iterator[Copy]:
        """Every long agreement with an utterance of the speaker."""
        followed: set[tuple[int, int, int]] = set()
        depth = [0] * len(words)  # bounds the work on text that repeats itself
        for start, seed in enumerate(_seeds(words)):
            for number, place in self.seeds.get((speaker, *seed), []):
                if (number, start, place) in followed or depth[start] >= 2 * MAX_SOURCES:
                    continue
                source = self.utterances[number].words
                before = _follow(words, source, start, place, -1)
                matches = before[:0:-1] + _follow(words, source, start, place, 1)
                followed.update((number, *match) for match in matches)
                content = {words[word] for word, _ in matches}.difference(self.stop_words)
                whole = len(matches) == len(words)
                if whole or (
                    len(matches) >= MIN_MATCHED_WORDS and len(content) >= MIN_CONTENT_WORDS
                ):
                    yield Copy(number, matches)
                for word, _ in matches if len(matches) >= MIN_MATCHED_WORDS else ():
                    depth[word] += 1

    def trace(self, words: list[str]) -> list[Trace | None]:
        """Whoever wrote a word first is its author."""
        by_model, by_person = (self._earliest(words, speaker) for speaker in ("assistant", "user"))
        traces: list[Trace | None] = []
        for model, person in zip(by_model, by_person, strict=True):
            if person and not (model and model.utterance < person.utterance):
                traces.append(person._replace(origin="echoed" if model else "prompt"))
            else:
                traces.append(model)
        return traces

    def _earliest(self, words: list[str], speaker: str) -> list[Trace | None]:
        traces: list[Trace | None] = [None] * len(words)
        copies = self.copies(words, speaker)
        for copy in sorted(copies, key=lambda copy: (copy.utterance, -len(copy.matches))):
            source = self.utterances[copy.utterance]
            for word, place in _with_edits(copy.matches, words, source):
                if traces[word] is None:
                    traces[word] = Trace("copied", copy.utterance, range(place, place + 1))
        return traces


def _with_edits(
    matches: list[tuple[int, int]], words: list[str], source: Prose
) -> Iterator[tuple[int, int]]:
    """A few words changed inside a response's text belong to it, wherever else they turn up.

    A person's text takes in only its mended spellings: other edits may be the model's.
    """
    yield from matches
    for (left, before), (right, after) in pairwise(matches):
        for word, place in enumerate(range(before + 1, before + right - left), left + 1):
            if source.speaker == "assistant":
                yield word, before
            elif place < after and _likeness(words[word], source.words[place]) >= MIN_LIKENESS:
                yield word, place


def _likeness(word: str, other: str) -> float:
    return SequenceMatcher(None, word[:30], other[:30]).ratio()


def _seeds(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(SEED_WORDS)), strict=False)


# Words skipped in the report and in the source, fewest first.
_EDITS = sorted(
    ((here, there) for here in range(MAX_EDIT_WORDS + 1) for there in range(MAX_EDIT_WORDS + 1)),
    key=sum,
)[1:]


def _follow(
    words: list[str], source: list[str], here: int, there: int, step: int
) -> list[tuple[int, int]]:
    """Walk along an agreement, stepping over an edit wherever two words agree beyond it."""

    def agree(here: int, there: int) -> bool:
        return 0 <= here < len(words) and 0 <= there < len(source) and words[here] == source[there]

    matches = []
    while True:
        while agree(here, there):
            matches.append((here, there))
            here, there = here + step, there + step
        for skip_here, skip_there in _EDITS:
            next_here, next_there = here + step * skip_here, there + step * skip_there
            if agree(next_here, next_there) and agree(next_here + step, next_there + step):
                here, there = next_here, next_there
                break
        else:
            return matches
