"""A report as spans coloured by origin, each leading to its source."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from atwork.report.results import Attempt, Results, Row, grouped


@dataclass(frozen=True)
class TracedPiece:
    """`source` is the row of a span, or of a number within it, that was traced."""

    text: str
    origin: str
    source: Row | None
    is_number: bool


@dataclass(frozen=True)
class Traced:
    """`stretches` (origin, first word, words) is all that there is without participants' text."""

    stretches: list[tuple[str, int, int]]
    documents: list[tuple[str | None, list[TracedPiece]]]
    utterances: dict[str, str]


def traced_reports(results: Results) -> Callable[[Attempt], Traced]:
    spans = results.by_attempt("from fct_report_spans order by text_id, start_char")
    if not results.include_text:
        return lambda who: Traced(list(stretches(spans[who])), [], {})
    documents = results.by_attempt("from int_texts where side = 'report' order by text_id")
    numbers = results.by_attempt(
        """select *, start_char + length(written) as end_char from fct_report_numbers
        where turn is not null order by text_id, start_char"""
    )
    utterances = results.by_attempt("from int_utterances order by step")

    def traced(who: Attempt) -> Traced:
        own_spans, own_numbers = grouped(spans[who], "text_id"), grouped(numbers[who], "text_id")
        cited = {utterance_key(row) for row in spans[who] + numbers[who]}
        return Traced(
            list(stretches(spans[who])),
            [
                (row["document"], pieces(row["text"], own_spans[key], own_numbers[key]))
                for row in documents[who]
                for key in [row["text_id"]]
            ],
            {
                key: row["traced_text"]
                for row in utterances[who]
                if (key := utterance_key(row)) in cited
            },
        )

    return traced


def utterance_key(row: Row) -> str:
    return f"{row['turn']} {row['speaker']}"


def stretches(spans: list[Row]) -> Iterator[tuple[str, int, int]]:
    position = 0
    for origin, alike in groupby(spans, lambda span: span["origin"]):
        n_words = sum(span["n_words"] for span in alike)
        yield origin, position, n_words
        position += n_words


def pieces(text: str, spans: list[Row], numbers: list[Row]) -> list[TracedPiece]:
    """Cut a document wherever a span or a traced number starts or ends."""
    edges = {row[end] for row in spans + numbers for end in ("start_char", "end_char")}
    span_at, number_at = ({row["start_char"]: row for row in rows} for rows in (spans, numbers))
    found = []
    span: Row | None = None
    number: Row | None = None
    for start, end in pairwise(sorted(edges | {0, len(text)})):
        span, number = (
            starting.get(start) or (row if row and start < row["end_char"] else None)
            for starting, row in ((span_at, span), (number_at, number))
        )
        origin = span["origin"] if span else "untraced"
        source = number or (span if span and span["turn"] is not None else None)
        found.append(TracedPiece(text[start:end], origin, source, number is not None))
    return found
