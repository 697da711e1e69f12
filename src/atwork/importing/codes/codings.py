"""What both kinds of coded file come to: codes on pieces of a study's utterances."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from atwork.importing.codes.locate import Piece, Transcript
from atwork.importing.codes.refi import Code


class Coding(NamedTuple):
    code: Code
    coder: str
    piece: Piece


@dataclass
class Coded:
    """One participant's codings in one file."""

    transcript: Transcript
    codings: list[Coding] = field(default_factory=list)
    # By coder, the turns that the documents they coded span.
    turns: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


@dataclass
class CodedFile:
    codes: list[Code] = field(default_factory=list)
    participants: dict[str, Coded] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)


def excerpt(quote: str) -> str:
    flat = " ".join(quote.split())
    return f'"{flat[:60]}…"' if len(flat) > 60 else f'"{flat}"'
