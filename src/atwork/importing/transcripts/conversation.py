"""What every transcript reader gives, and how messages become turns."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from atwork.importing.files import storable
from atwork.importing.table import Cells


class Message(NamedTuple):
    speaker: str
    text: str
    model: str | None = None
    first_line: int | None = None  # in a pasted file, to which paragraph references point


@dataclass
class Conversation:
    id: str
    title: str = ""
    started: float | None = None  # Unix seconds
    participant: str | None = None
    messages: list[Message] = field(default_factory=list)
    abandoned: list[Message] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    fault: str | None = None

    def utterances(self) -> list[Cells]:
        """Number the turns from 1. A prompt opens a turn, and the replies to it are joined."""
        rows: list[Cells] = []
        turn, prompted = 0, False
        for speaker, text, model, first_line in self.messages:
            # A prompt with no text, such as an upload, still parts two replies.
            prompted = prompted or speaker == "user"
            if not (text := storable(text)):
                continue
            if not prompted and rows and rows[-1]["speaker"] == "assistant":
                rows[-1]["text"] = f"{rows[-1]['text']}\n\n{text}"
                continue
            turn += prompted or not rows
            prompted = False
            rows.append(
                {
                    "turn": str(turn),
                    "speaker": speaker,
                    "text": text,
                    "conversation_id": self.id,
                    "model": model,
                    "first_line": str(first_line) if first_line else None,
                }
            )
        return rows


def branch(parents: dict[str, str | None], leaf: str) -> list[str]:
    """The nodes from the root of a message tree down to a leaf."""
    path: dict[str, None] = {}
    node: str | None = leaf
    while node is not None and node in parents:
        if node in path:
            raise ValueError("its messages form a loop")
        path[node] = None
        node = parents[node]
    return list(reversed(path))


def leaves(parents: dict[str, str | None]) -> list[str]:
    inner = set(parents.values())
    return [node for node in parents if node not in inner]
