"""A transcript as `atwork export codes` lays it out, under headings that say where text belongs."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from atwork.importing.codes.locate import Piece, Transcript, trimmed
from atwork.importing.table import Cells
from atwork.importing.transcripts.places import place

ROLES = {"user": "prompt", "assistant": "response"}
SPEAKERS = {role: speaker for speaker, role in ROLES.items()}
QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u00(?!00)[01][0-9a-f])+"'
TITLE = re.compile(rf"\s*(={{3,}}) Transcript of ({QUOTED}) \1")
HEADING = rf" Turn (-?\d{{1,10}}), (prompt|response)(?:, task ({QUOTED}))? "


class Section(NamedTuple):
    """An utterance, with the offsets of its heading and its text."""

    utterance: Cells
    heading: int
    start: int
    end: int


class Document(NamedTuple):
    participant: str
    text: str
    sections: list[Section]

    def span(self, piece: Piece) -> tuple[int, int]:
        """A code on a whole utterance takes in its heading, since the text may be empty."""
        _, heading, start, end = self.sections[piece.utterance]
        if piece.is_whole:
            return heading, heading + len(self.text[heading:end].rstrip())
        return start + piece.start, start + piece.end

    def pieces(self, start: int, end: int) -> Iterator[Piece]:
        """The reverse of `span`, for any selection."""
        for number, section in enumerate(self.sections):
            if end <= section.heading or section.end <= start:
                continue
            first, last = trimmed(self.text, max(start, section.start), min(end, section.end))
            if start <= section.heading and self.span(Piece(number))[1] <= end:
                yield Piece(number)
            elif first < last:
                yield Piece(number, first - section.start, last - section.start)

    def positions_in(self, transcript: Transcript) -> list[int] | None:
        """Each section's utterance, unless one has changed or moved since the export."""
        held = zip(transcript.places, transcript.texts, strict=True)
        positions = {said: position for position, said in enumerate(held)}
        own = [(place(row), row["text"] or "") for row, *_ in self.sections]
        return [positions[said] for said in own] if positions.keys() >= {*own} else None


def write(participant: str, transcript: Transcript) -> Document:
    """The fence grows until no utterance holds a heading, so that none needs escaping."""
    fence = "==="
    while any(f"{fence} Turn " in text for text in transcript.texts):
        fence += "="
    text, sections = f"{fence} Transcript of {quoted(participant)} {fence}", []
    for row, said in zip(transcript.rows, transcript.texts, strict=True):
        (turn, speaker), heading = place(row), len(text) + 2
        task = f", task {quoted(task)}" if (task := row.get("task")) else ""
        text += f"\n\n{fence} Turn {turn}, {ROLES[speaker]}{task} {fence}\n{said}"
        sections.append(Section(row, heading, len(text) - len(said), len(text)))
    return Document(participant, text, sections)


def read(text: str) -> Document | None:
    if not (title := TITLE.match(text)):
        return None
    pattern = re.compile(rf"\s?\s?({title[1]}){HEADING}\1\s?")
    headings, sections = list(pattern.finditer(text, title.end())), []
    ends = [*(heading.start() for heading in headings), len(text)][1:]
    for heading, end in zip(headings, ends, strict=True):
        _, turn, role, task = heading.groups()
        row = {"turn": turn, "speaker": SPEAKERS[role], "text": text[heading.end() : end] or None}
        row |= {"task": json.loads(task)} if task else {}
        sections.append(Section(row, heading.start(1), heading.end(), end))
    return Document(json.loads(title[2]), text, sections)


def quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
