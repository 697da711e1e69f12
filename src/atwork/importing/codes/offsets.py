"""Find how a QDA program counted positions in its texts; the programs disagree."""

import re
from bisect import bisect_left
from itertools import product
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.codes.refi import Selection, Source
from atwork.importing.files import unix_lines

Span = tuple[int, int]
CHOICES = (
    ("codepoints", "utf16"),
    ("crlf1", "crlf2"),
    ("nobom", "bom"),
    ("exclusive", "inclusive"),
)
# Points for a selection whose ends are sound and whose name is its text.
EDGES, NAME = 2.0, 4.0
# What evidence must outweigh: each departure from the writer's known habit, and the winner
# across the whole project.
HABIT, PROJECT = 0.6, 1.0
OVERRUN = 2  # a selection can take in a last line ending that the bundled text lacks
FIRST_IDEOGRAPH = "\u2e80"
OWN_ORIGIN = re.compile(r"atwork \S+ \((codepoints|utf16)\)")  # an export says how it counts


class Convention(NamedTuple):
    unit: str = "codepoints"
    crlf: str = "crlf1"
    bom: str = "nobom"
    end: str = "exclusive"

    def __str__(self) -> str:
        return ",".join(self)


CONVENTIONS = [Convention(*choice) for choice in product(*CHOICES)]
HABITS = {"nvivo": Convention("utf16", "crlf2"), "maxqda": Convention(crlf="crlf2")}


class Reading(NamedTuple):
    text: str  # without a byte-order mark, and with LF for each line ending
    spans: list[Span]  # one per selection
    convention: Convention
    doubt: str | None


def parse(words: str) -> Convention:
    given = set(re.split(r"[,\s]+", words.strip().lower()))
    chosen = [next((word for word in pair if word in given), pair[0]) for pair in CHOICES]
    if not given <= set(chosen):
        pairs = ", ".join(" or ".join(pair) for pair in CHOICES)
        raise AtworkError(f"--offsets takes these words, joined by commas: {pairs}.")
    return Convention(*chosen)


def read(sources: list[Source], origin: str, forced: Convention | None) -> list[Reading]:
    if not forced and (stated := OWN_ORIGIN.fullmatch(origin)):
        return [one._replace(doubt=None) for one in read(sources, origin, parse(stated[1]))]
    known = next((habit for name, habit in HABITS.items() if name in origin.lower()), None)
    habit = known or Convention()
    prior = {one: -HABIT * len(set(one) - set(habit)) for one in CONVENTIONS}
    texts = [unix_lines(source.text.removeprefix("\ufeff")) for source in sources]
    trials = [_trials(source, text) for source, text in zip(sources, texts, strict=True)]
    overall = max(CONVENTIONS, key=lambda one: prior[one] + sum(t[one][0] for t in trials))
    prior[overall] += PROJECT
    readings = []
    for source, text, trial in zip(sources, texts, trials, strict=True):
        best = forced or max(CONVENTIONS, key=lambda one: prior[one] + trial[one][0])
        score, spans = trial[best]
        sound = sum(_edges(text, span) >= EDGES / 2 + 0.5 for span in spans)
        outside = any(_edges(text, span) < 0 for span in spans)
        if outside or (not forced and len(spans) >= 5 and sound < len(spans) / 2):
            raise AtworkError(
                f"the selections of source '{source.name}' do not fit its text (the nearest "
                f"count is {best}). Export the project again, or name the count with --offsets."
            )
        # A last character more or less is no reason for doubt.
        rivals = [
            one
            for one, (points, others) in trial.items()
            if points >= score and others != spans and one.end == best.end
        ]
        doubt, (usual_score, usual) = None, trial[habit]
        if rivals and not forced:
            doubt = f"{rivals[0]} fits as well"
        elif not forced and known and usual != spans and score < usual_score + NAME:
            doubt = f"its few selections fit {best} better than this program's usual {habit}"
        elif sound < 0.8 * len(spans):
            doubt = f"only {sound} of {len(spans)} selections start and end between words"
        readings.append(Reading(text, spans, best, doubt))
    return readings


def astral_places(text: str) -> list[int]:
    """Where the characters are that count twice in UTF-16, such as emoji."""
    return [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]


def _trials(source: Source, text: str) -> dict[Convention, tuple[float, list[Span]]]:
    """Score the spans that each convention gives."""
    astral, raw = astral_places(text), source.text.removeprefix("\ufeff")
    breaks = [found.start() - seen for seen, found in enumerate(re.finditer("\r\n", raw))]
    if source.inline and not breaks:  # an XML parser turns CRLF into LF
        breaks = [found.start() for found in re.finditer("\n", text)]
    trials, scores = {}, dict[tuple[int, Span], float]()
    for one in CONVENTIONS:
        doubles = sorted(astral * (one.unit == "utf16") + breaks * (one.crlf == "crlf2"))
        counted = [index + seen for seen, index in enumerate(doubles)]
        shift = one.bom == "bom" and source.text.startswith("\ufeff")
        spans = []
        for number, selection in enumerate(source.selections):
            start = selection.start - (shift and selection.start > 0)
            end = selection.end - shift + (one.end == "inclusive")
            span = start - bisect_left(counted, start), end - bisect_left(counted, end)
            spans.append(span)
            if (number, span) not in scores:
                scores[number, span] = _edges(text, span) + _named(text, span, selection)
        trials[one] = sum(scores[pair] for pair in enumerate(spans)), spans
    return trials


def _edges(text: str, span: Span) -> float:
    start, end = span
    if not 0 <= start <= end <= len(text) + OVERRUN:
        return -10 * NAME
    points = 0.0
    for at, inner in ((start, text[start : start + 1]), (end, text[end - 1 : end])):
        around = text[max(at - 1, 0) : at + 1]
        in_word = len(around) == 2 and around.isalnum() and max(around) < FIRST_IDEOGRAPH
        if not in_word:
            points += 1 if inner.strip() else 0.75
    return points


def _named(text: str, span: Span, selection: Selection) -> float:
    name = "".join(selection.name.split())
    start, end = span
    quote = "".join(text[start : min(end, start + 4 * len(selection.name))].split())
    head = name.removesuffix("…").removesuffix("...")
    return NAME if head and (quote == name or (head != name and quote.startswith(head))) else 0
