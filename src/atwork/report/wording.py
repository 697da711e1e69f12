"""How numbers, measures and origins are written."""

import math
import re
from collections.abc import Sequence

MEASURES = {
    "in_transcript": "In transcript",
    "composite_usage": "Composite usage",
    "composite_usage_adjusted": "Length-adjusted usage",
    "semantic_similarity": "Semantic similarity",
    "word_overlap": "Word overlap",
    "number_matches": "Number matches",
    "traced_words": "Traced words",
    "ai_share": "AI share",
    "avg_response_coherence": "Avg. response coherence",
    "median_diversity": "Median diversity",
    "avg_distance_to_frontier": "Avg. distance to frontier",
    "completeness": "Completeness",
    "output_quality": "Output quality",
    "room_for_improvement": "Room for improvement",
    "satisfactory": "Satisfactory",
}
# Each origin's name and colour. The colours are Okabe and Ito's, for colour-blind readers.
ORIGINS = {
    "copied": ("Copied from a response", "#d55e00"),
    "paraphrased": ("Paraphrased from a response", "#f0b94d"),
    "echoed": ("Own words, echoed by the model", "#0072b2"),
    "prompt": ("Own words, in a prompt only", "#8ecbf0"),
    "untraced": ("Not found in the transcript", "#dcdfe3"),
}
STARS = {0.01: "***", 0.05: "**", 0.1: "*"}


def stamp_label(stamp: str) -> str:
    return f"{stamp.capitalize()} data"


def decimal(value: float, places: int = 3) -> str:
    """A value that would round to 0, or run long, is written with an exponent."""
    is_extreme = abs(value) >= 1e7 or 1e-9 < abs(value) < 0.5 * 10**-places
    return f"{value:{'.1e' if is_extreme else f'z,.{places}f'}}".replace("-", "−")


def figures(value: float, like: float) -> str:
    """With the decimals that give three figures of `like`, such as an interval's width."""
    return decimal(value, min(max(2 - math.floor(math.log10(like or 1)), 0), 6))


def two(value: float) -> str:
    return f"{value:z,.2f}".replace("-", "−")


def one(value: float) -> str:
    return f"{value:,.1f}"


def whole(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float) -> str:
    return f"{share:.1%}"


def probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_equals(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{probability(p)}"


def stars(p: float | None) -> str:
    return next((mark for level, mark in STARS.items() if p is not None and p < level), "")


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listed(items: Sequence[str], most: int = 12) -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def factors(term: str) -> list[str]:
    """The parts of an interaction. A colon within a factor's [level] does not divide it."""
    return re.findall(r"(?:\[[^\]]*\]|[^:])+", term)


def variable_of(part: str) -> str:
    """arm, for arm[T.b] and C(arm)[T.b]."""
    level = re.fullmatch(r"(?:C\(\s*`?([^,`)]+).*?|(.+?))\[(?:[A-Z]\.)?.*\]", part, re.DOTALL)
    return level[1] or level[2] if level else part


def term_label(term: str) -> str:
    if random := re.fullmatch(r"(var|cov)\((.*?)( \| [^|]*)?\)", term):
        return f"{random[1]}({', '.join(map(term_label, random[2].split(',')))}{random[3] or ''})"
    if mean := re.fullmatch(r"(participant|subtask)_mean\((\w+)\)", term):
        return f"{term_label(mean[2])}, mean by {mean[1]}"
    return " × ".join(MEASURES.get(part, part) for part in factors(term))


def in_prose(term: str) -> str:
    """A term's label within a sentence. An analyst's own names keep their letter case."""
    label = term_label(term).replace(MEASURES["in_transcript"], "appearance in the transcript")
    for known in MEASURES.values():
        if not known.startswith("AI"):
            label = label.replace(known, known.lower().replace("avg.", "average"))
    return label
