"""Find a report's copied words, with light edits, in time linear in the texts."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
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
ALIKE = 0.75

Match = tuple[int, int]  # a word of the report, and one of the utterance


@dataclass
class Copy:
    utterance: int
    matches: list[Match]  # ascending in both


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
        """Whoever wrote a word first is its author.

        A few words changed inside a response's text belong to it, even if a later prompt has them.
        A person's text takes in only its mended spellings: other edits may be the model's.
        """
        responses, prompts = (
            list(self.copies(words, speaker)) for speaker in ("assistant", "user")
        )
        by_model = _earliest(len(words), responses, lambda copy: copy.matches)
        edited = _earliest(len(words), responses, _edits)
        by_person = _earliest(len(words), prompts, partial(self._with_respellings, words))
        traces: list[Trace | None] = []
        for model, edit, person in zip(by_model, edited, by_person, strict=True):
            earlier = (
                trace
                for trace in (model, edit)
                if trace and not (person and person.utterance < trace.utterance)
            )
            own = person and person._replace(origin="echoed" if model else "prompt")
            traces.append(next(earlier, own))
        return traces

    def _with_respellings(self, words: list[str], copy: Copy) -> Iterator[Match]:
        source = self.utterances[copy.utterance].words
        yield from copy.matches
        for (left, before), (right, after) in pairwise(copy.matches):
            for word, place in zip(range(left + 1, right), range(before + 1, after), strict=False):
                if SequenceMatcher(None, words[word][:30], source[place][:30]).ratio() >= ALIKE:
                    yield word, place


def _edits(copy: Copy) -> Iterator[Match]:
    """Each word in a gap of the copy, with the source's word before the gap."""
    for (left, before), (right, _) in pairwise(copy.matches):
        yield from ((word, before) for word in range(left + 1, right))


def _earliest(
    n_words: int, copies: list[Copy], claims: Callable[[Copy], Iterable[Match]]
) -> list[Trace | None]:
    traces: list[Trace | None] = [None] * n_words
    for copy in sorted(copies, key=lambda copy: (copy.utterance, -len(copy.matches))):
        for word, place in claims(copy):
            if traces[word] is None:
                traces[word] = Trace("copied", copy.utterance, range(place, place + 1))
    return traces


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
