"""Put conversations into a participant's transcript, without moving codes off their words."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby

from atwork.errors import AtworkError
from atwork.importing.draft import SET_ASIDE, Draft, bullets, listing
from atwork.importing.files import storable
from atwork.importing.table import Cells
from atwork.importing.transcripts.conversation import Conversation

Place = tuple[int, str]


def whole(cell: str | None, seed: str) -> int:
    """Read a turn or an offset that a spreadsheet may have saved as `3.0`."""
    try:
        if (number := float(cell or "")).is_integer():
            return int(number)
    except ValueError:
        pass
    raise AtworkError(
        f"seeds/{seed}.csv has '{cell or ''}' where a whole number belongs. "
        "`atwork check` gives the row."
    )


def place(row: Cells, seed: str = "utterances") -> Place:
    return whole(row["turn"], seed), (row["speaker"] or "").lower()


def in_order(utterances: list[Cells]) -> list[Cells]:
    return sorted(utterances, key=lambda row: (place(row)[0], place(row)[1] != "user"))


def _words(rows: Sequence[Cells]) -> list[tuple[str, str]]:
    return [(place(row)[1], " ".join((row["text"] or "").split())) for row in rows]


def _by_conversation(rows: Sequence[Cells]) -> dict[str | None, list[tuple[str, str]]]:
    found: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
    for name, together in groupby(rows, key=lambda row: row.get("conversation_id")):
        found[name] += _words(list(together))
    return found


def _room(conversations: Sequence[Conversation], first: int, taken: set[int]) -> int:
    """The turn that replacements follow: where the old turns stood if they fit, or else last."""
    start = max((turn for turn in taken if turn < first), default=0)
    end = start + sum(place(one.utterances()[-1])[0] for one in conversations)
    return max(taken) if any(start < turn <= end for turn in taken) else start


class Merger:
    """Takes each participant's conversations in one call, and leaves their other tasks alone."""

    def __init__(
        self,
        draft: Draft,
        replace: bool = False,
        append: bool = False,
        drop_codes: bool = False,
        task: str | None = None,
    ) -> None:
        self.draft, self.replace, self.append, self.drop_codes = draft, replace, append, drop_codes
        self.task = draft.task(task)
        self.held = draft.table("utterances").by("participant_id")

    @cached_property
    def codes(self) -> dict[str, list[Cells]]:
        return self.draft.table("codes").by("participant_id")

    @cached_property
    def settlements(self) -> dict[str, list[Cells]]:
        return self.draft.table("settlements").by("participant_id")

    def merge(self, who: str, conversations: Sequence[Conversation]) -> None:
        held = in_order(self.task.among(self.held[who]))
        others = in_order([row for row in self.held[who] if not self.task.has(row)])
        kept = [] if self.replace else held
        earlier = _by_conversation(kept)
        elsewhere = [
            words
            for _, rows in groupby(others, key=lambda row: row.get("task"))
            for words in _by_conversation(list(rows)).values()
        ]
        start = max((place(row)[0] for row in kept + others), default=0)
        if held and self.replace:
            start = _room(conversations, place(held[0])[0], {place(row)[0] for row in others})
        new: list[Cells] = []
        abandoned: list[Cells] = []
        taken: dict[str, list[tuple[str, str]]] = {}
        for conversation in conversations:
            arrived = conversation.utterances()
            words = _words(arrived)
            if words in earlier.values() or words in taken.values():
                self.draft.note(f"{who} already has '{conversation.id}'.")
                continue
            if words in elsewhere and not self.append:
                raise AtworkError(
                    f"{who} has '{conversation.id}' under another task. Give that task as --task, "
                    "or correct it in utterances.csv; give --append if it belongs to both."
                )
            self._check_is_new(who, conversation.id, words, earlier)
            name = conversation.id
            while name in taken or name in earlier:
                name += "+"  # two files of one name, in different folders
            taken[name] = words
            whose = {"participant_id": who, "conversation_id": name, **self.task.cells}
            last = place(new[-1])[0] if new else start
            for row in arrived:
                new.append(row | whose | {"turn": str(last + place(row)[0])})
            self._describe(who, conversation, last + 1, place(new[-1])[0])
            abandoned += [
                whose | {"speaker": speaker, "text": text}
                for speaker, said, *_ in conversation.abandoned
                if (text := storable(said))
            ]
        # Edited prompts and regenerated replies are kept: the participant may have copied from one.
        branches = self.draft.table("branches", SET_ASIDE)
        replaced = self.task.among(branches.by("participant_id")[who]) if self.replace else []
        branches.swap(replaced, abandoned, ["text"])
        if held and self.replace:
            self._move_codes(who, held, new, others)
        elif new and held and self.codes[who]:
            self.draft.warn(f"{who} has codes, so the new turns count as read until you code them.")
        self.draft.table("utterances").swap(held if self.replace else [], new, ["speaker", "text"])
        self.held[who] = others + kept + new

    def _check_is_new(
        self,
        who: str,
        name: str,
        words: list[tuple[str, str]],
        earlier: dict[str | None, list[tuple[str, str]]],
    ) -> None:
        replies = {said for said in words if said[0] == "assistant" and len(said[1]) > 200}
        for other, said in earlier.items():
            alike = other in (name, None) or said[0] == words[0] or not replies.isdisjoint(said)
            if alike and not self.append:
                raise AtworkError(
                    f"'{name}' may be another version of the transcript that the study has for "
                    f"{who}. Give --replace, with all of their conversations on this task, to "
                    "take its place, or --append if it is a further conversation."
                )

    def _describe(self, who: str, conversation: Conversation, first: int, last: int) -> None:
        counts = [f"{count} {kind}" for kind, count in (+conversation.left_out).items()]
        if conversation.abandoned:
            counts.append(f"{len(conversation.abandoned)} off the active branch")
        rest = f" Left out: {'; '.join(counts)}." if counts else ""
        self.draft.note(f"{who}: turns {first}-{last} from '{conversation.id}'.{rest}")
        if unread := [
            attachment.name
            for message in conversation.messages
            for attachment in message.attachments
            if not attachment.text.strip()
        ]:
            conversation.warnings.append(
                f"the export lacks the text of {listing(unread)}. If it is their own writing, put "
                "it in the column `attached` of utterances.csv, or an echo counts as the model's."
            )
        for warning in conversation.warnings:
            self.draft.warn(f"{who}, '{conversation.id}': {warning}")

    def _move_codes(
        self, who: str, old: list[Cells], new: list[Cells], others: list[Cells]
    ) -> None:
        """Follow each utterance whose text is unchanged to its new turn."""
        before = [(place(row)[1], row["text"]) for row in old]
        after = [(place(row)[1], row["text"]) for row in new]
        pairs = {
            index + step: other + step
            for index, other, size in SequenceMatcher(
                None, before, after, False
            ).get_matching_blocks()
            for step in range(size)
        }
        spare = defaultdict(list)  # for conversations that changed places
        for other in sorted(set(range(len(new))) - set(pairs.values())):
            spare[after[other]].append(other)
        for index, said in enumerate(before):
            if index not in pairs and spare[said]:
                pairs[index] = spare[said].pop(0)
        # A prompt that has only grown, as by a paste that was not read before, is the same one.
        for index in (index for index in range(len(old)) if index not in pairs):
            other, (speaker, text) = pairs.get(index + 1, 0) - 1, before[index]
            is_free = other >= 0 and speaker == "user" and other in spare[after[other]]
            if is_free and (after[other][1] or "").startswith(f"{text}\n\n"):
                pairs[index] = other
        moves = {place(old[index]): place(new[other])[0] for index, other in pairs.items()}
        moves |= {place(row): place(row)[0] for row in others}
        lost = [row for row in self.codes[who] if place(row, "codes") not in moves]
        if lost and not self.drop_codes:
            where = (f"turn {row['turn']}, {row['speaker']}: {row['code']}" for row in lost)
            raise AtworkError(
                f"The new transcript of {who} changes or lacks utterances that have codes. Give "
                f"--drop-codes to delete these codes, then import them again:{bullets(where)}"
            )
        self.draft.table("codes").swap(lost, [], [])
        for row in self.codes[who]:
            if (spot := place(row, "codes")) in moves and moves[spot] != spot[0]:
                row["turn"] = str(moves[spot])
        if self.codes[who] and len(pairs) < len(new):
            self.draft.warn(f"{who} has codes, so the new text counts as read until you code it.")
        self._move_coverage(who, moves)
        self._move_settlements(who, moves)

    def _move_settlements(self, who: str, moves: dict[Place, int]) -> None:
        for row in self.settlements[who]:
            if (spot := place(row, "settlements")) in moves:
                row["turn"] = str(moves[spot])
            else:
                self.draft.table("settlements").swap([row], [], [])

    def _move_coverage(self, who: str, moves: dict[Place, int]) -> None:
        if all(turn == moved for (turn, _), moved in moves.items()):
            return
        table = self.draft.table("coverage")
        for row in table.by("participant_id")[who]:
            if not row.get("first_turn") and not row.get("last_turn"):
                continue
            read = covered(row, {turn for turn, _ in moves})
            turns = {moved for (turn, _), moved in moves.items() if turn in read}
            table.swap([row], [row | span for span in spans(turns)], ["coder"])


def covered(row: Cells, turns: set[int]) -> set[int]:
    """Those of the turns that a row of the coverage seed includes."""
    first = whole(row.get("first_turn") or "0", "coverage")
    last = whole(row.get("last_turn") or str(max(turns)), "coverage")
    return {turn for turn in turns if first <= turn <= last}


def spans(turns: set[int]) -> list[Cells]:
    """Write a set of turns as rows of the coverage seed."""
    firsts = sorted(turn for turn in turns if turn - 1 not in turns)
    lasts = sorted(turn for turn in turns if turn + 1 not in turns)
    return [
        {"first_turn": str(first), "last_turn": str(last)}
        for first, last in zip(firsts, lasts, strict=True)
    ]
