"""What every transcript reader gives, and how messages become turns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from atwork.importing.files import storable
from atwork.importing.table import Cells
from atwork.study.cells import read_time

MEDIA = re.compile(r"^(image|audio|video)/|\.(png|jpe?g|gif|webp|heic|mp[34]|wav|m4a)$", re.I)
# Claude and ChatGPT turn a long paste into an attachment with such a name.
PASTE = re.compile(r"paste(d[ _](text|content|markdown|code))?[-_ (\d)]*(\.\w+)?", re.I)
CUT = ("length", "max_tokens")  # the reasons for which a reply stops at a length limit


@dataclass
class Attachment:
    name: str
    text: str = ""
    id: str = ""  # by which an export's archive may hold the file

    def __post_init__(self) -> None:
        self.name, self.text = str(self.name), str(self.text)  # JSON can hold anything


class Message(NamedTuple):
    speaker: str
    text: str
    model: str | None = None
    first_line: int | None = None  # in a pasted file, to which paragraph references point
    sent_at: datetime | None = None  # in UTC
    attachments: Sequence[Attachment] = ()
    is_cut: bool = False  # at a length limit, so that the next message may go on in mid-word

    def with_pastes(self) -> Message:
        pastes = [one for one in self.attachments if one.text and PASTE.fullmatch(one.name)]
        if not pastes:
            return self
        return self._replace(
            text="\n\n".join(filter(None, [self.text, *(one.text for one in pastes)])),
            attachments=[one for one in self.attachments if one not in pastes],
        )


def moment(value: object) -> datetime | None:
    """An export's Unix or ISO time. One that could be read two ways is no time."""
    readings = {read_time(str(value), day_first) for day_first in (False, True) if value} - {None}
    return readings.pop() if len(readings) == 1 else None


def stamp(time: datetime) -> str:
    return f"{time.isoformat(' ', 'milliseconds')}Z"


@dataclass
class Conversation:
    id: str
    title: str = ""
    started: datetime | None = None
    participant: str | None = None
    messages: list[Message] = field(default_factory=list)
    abandoned: list[Message] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    fault: str | None = None
    task: str | None = None
    table: str | None = None  # the one that it is a part of
    is_numbered: bool = False  # by the researcher, whose codes may name its turns
    account: str | None = None  # where its file has those of several
    origin: str | None = None  # its first message's id, which a branch of it shares

    def follow(
        self,
        records: Sequence[dict[str, Any]],
        id_field: str,
        parent_field: str,
        leaf: str | None,
        read: Callable[[dict[str, Any], Counter[str]], Message | None],
    ) -> None:
        """Take the branch on show from a list of messages that may form a tree."""
        nodes = {record.get(id_field) or str(n): record for n, record in enumerate(records)}
        shown = list(nodes)
        parents = {name: node.get(parent_field) for name, node in nodes.items()}
        if any(parent in nodes for parent in parents.values()):
            # A message from before the field existed follows the one listed before it.
            for before, name in zip([None, *shown], shown, strict=False):
                parents[name] = nodes[name].get(parent_field, before)
            if not leaf or leaf not in nodes:
                ends = {end: read(nodes[end], Counter()) for end in reversed(leaves(parents))}
                leaf = max(ends, key=lambda end: getattr(ends[end], "sent_at", 0) or datetime.min)
                if len(ends) > 1:
                    self.warnings.append("it names no current branch, so the newest was taken.")
            shown = branch(parents, leaf)
        self.origin = nodes[shown[0]].get(id_field) if shown else None
        self.messages += filter(None, [read(nodes.pop(name), self.left_out) for name in shown])
        self.abandoned += filter(None, [read(node, Counter()) for node in nodes.values()])

    def utterances(self) -> list[Cells]:
        """Number the turns from 1. A prompt opens a turn, and the replies to it are joined."""
        rows: list[Cells] = []
        turn, prompted = 0, False
        for speaker, text, model, first_line, sent_at, attachments, _ in self._rejoined():
            # A prompt with no text, such as a picture, still parts two replies.
            prompted = prompted or speaker == "user"
            if not (text := storable(text)) and not attachments:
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
                    "text": text or None,
                    "conversation_id": self.id,
                    "sent_at": stamp(sent_at) if sent_at else None,
                    "attached_from": storable("; ".join(one.name for one in attachments)) or None,
                    "model": model and str(model),
                    "first_line": str(first_line) if first_line else None,
                }
            )
            # Left unset, it keeps the text that a researcher supplied where the export has none.
            if attached := storable("\n\n".join(one.text for one in attachments)):
                rows[-1]["attached"] = attached
        return rows

    def _rejoined(self) -> list[Message]:
        whole: list[Message] = []
        for message in self.messages:
            if whole and whole[-1].is_cut and message.speaker == "assistant":
                start = whole.pop()
                is_cut = message.is_cut or not message.text
                message = start._replace(text=start.text + message.text, is_cut=is_cut)
            whole.append(message.with_pastes())
        return whole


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
