"""Put conversations into a participant's transcript, each turn once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from atwork.errors import AtworkError
from atwork.importing.draft import SET_ASIDE, UNNAMED, Draft, Task
from atwork.importing.files import storable
from atwork.importing.table import Cells
from atwork.importing.transcripts import repeats
from atwork.importing.transcripts.conversation import Conversation, Message
from atwork.importing.transcripts.moves import Mover
from atwork.importing.transcripts.places import in_order, place
from atwork.importing.wording import listing


def _by_conversation(rows: Sequence[Cells]) -> dict[str | None, list[Cells]]:
    found = defaultdict(list)
    for row in rows:
        found[row.get("conversation_id")].append(row)
    return found


def _is_doubled(opening: list[Cells], *stored: list[Cells]) -> bool:
    return len({repeats.fingerprint(rows[: len(opening)]) for rows in (opening, *stored)}) == 1


def _room(length: int, first: int, taken: set[int]) -> int:
    """The turn that replacements follow: where the old turns stood if they fit, or else last."""
    start = max((turn for turn in taken if turn < first), default=0)
    return max(taken) if any(start < turn <= start + length for turn in taken) else start


class Merger:
    """Takes an attempt's conversations in one call, and leaves the person's other tasks alone."""

    def __init__(
        self, draft: Draft, replace: bool = False, append: bool = False, drop_codes: bool = False
    ) -> None:
        self.draft, self.replace, self.append = draft, replace, append
        self.mover = Mover(draft, drop_codes)
        self.held = draft.table("utterances").by("participant_id")
        self.branches = draft.table("branches", SET_ASIDE).by("participant_id")
        self.renumbered: list[str] = []

    def merge(self, who: str, conversations: Sequence[Conversation], task: Task = UNNAMED) -> None:
        if len(accounts := {one.account for one in conversations if one.account}) > 1:
            raise AtworkError(
                f"The conversations for {who} are those of {len(accounts):,} accounts. Import "
                "each person's by themselves, with --participant and --conversation."
            )
        held = in_order(task.among(self.held[who]))
        others = in_order([row for row in self.held[who] if not task.has(row)])
        kept, replaced = ([], held) if self.replace else (held, [])
        arrived = self._unheld(who, conversations, _by_conversation(kept), others)
        taken = {place(row)[0] for row in kept + others}
        last = max(taken, default=0)
        if replaced:
            length = sum(place(rows[-1])[0] - place(rows[0])[0] + 1 for *_, rows in arrived)
            is_numbered = any(one.is_numbered for one in conversations)
            last = last if is_numbered else _room(length, place(held[0])[0], taken)
        new: list[Cells] = []
        abandoned: list[Cells] = []
        for name, conversation, rows in arrived:
            turns = [place(row)[0] for row in rows]
            shift = last + 1 - turns[0]
            if conversation.is_numbered and taken.isdisjoint(turns):
                shift = 0
            elif conversation.is_numbered:
                self.renumbered.append(who)
            whose = {"participant_id": who, "conversation_id": name or None, **task.cells}
            for row, turn in zip(rows, turns, strict=True):
                row.update(whose, turn=str(turn + shift))
                taken.add(turn + shift)
            self._describe(who, conversation, rows)
            new += rows
            last = max(last, turns[-1] + shift)
            abandoned += [
                whose | {"speaker": speaker, "text": text}
                for speaker, said, *_ in map(Message.with_pastes, conversation.abandoned)
                if (text := storable(said))
            ]
        # Edited prompts and regenerated replies are kept: the participant may have copied from one.
        outdated = task.among(self.branches[who]) if self.replace else []
        self.draft.table("branches", SET_ASIDE).swap(outdated, abandoned, ["text"])
        if replaced:
            self.mover.move(who, held, new, others)
        elif new and held:
            self.mover.warn_of_new_text(who)
        self.draft.table("utterances").swap(replaced, new, ["speaker", "text"])
        self.held[who] = others + kept + new

    def _unheld(
        self,
        who: str,
        conversations: Sequence[Conversation],
        earlier: dict[str | None, list[Cells]],
        others: list[Cells],
    ) -> list[tuple[str, Conversation, list[Cells]]]:
        """Each conversation that is new, with its name in the study and its own rows."""
        known: dict[int, str | None] = dict.fromkeys(map(repeats.fingerprint, earlier.values()))
        signs = {sign for rows in earlier.values() for sign in repeats.signs(rows)}
        elsewhere = {
            repeats.fingerprint(rows)
            for _, task in groupby(others, key=lambda row: row.get("task"))
            for rows in _by_conversation(list(task)).values()
        }
        openings, names, found = repeats.Openings(), set(earlier), []
        for rows in earlier.values():
            openings.add(rows)
        for conversation in conversations:
            name, rows = conversation.id, conversation.utterances()
            shared, source = openings.shared(rows, conversation)
            if conversation.is_numbered and source != name:
                shared = 0
            whole, own = repeats.fingerprint(rows), rows[shared:]
            namesakes = [earlier[other] for other in (name, f"{name}+", None) if other in earlier]
            # Two conversations of one table are two, however alike.
            is_held = whole in known and not (known[whole] and known[whole] == conversation.table)
            is_held = is_held or any(
                openings.completes(old, rows) or (shared and repeats.are_same(old, own))
                for old in namesakes
            )
            openings.add(rows, conversation.origin)
            if is_held or not own:
                if not conversation.table:
                    self.draft.note(f"{who} already has '{name}'.")
                copies = [earlier.get(one, []) for one in {name, source}]
                if shared and source != name and _is_doubled(rows[:shared], *copies):
                    self.draft.warn(
                        f"{who} has the opening of '{source}' again in '{name}'. Give --replace, "
                        "with all of their conversations on this task, to count it once."
                    )
                continue
            if not self.append and not conversation.task and whole in elsewhere:
                raise AtworkError(
                    f"{who} has '{name}' under another task. Give that task as --task, "
                    "or correct it in utterances.csv; give --append if it belongs to both."
                )
            self._check_is_new(who, name, rows, namesakes, signs)
            if shared:
                conversation.left_out[f"shared with '{source}'"] = shared
            while name in names:
                name += "+"  # two files of one name, in different folders
            names.add(name)
            known[whole] = conversation.table
            found.append((name, conversation, own))
        return found

    def _check_is_new(
        self, who: str, name: str, rows: list[Cells], namesakes: list[list[Cells]], signs: set[int]
    ) -> None:
        replace = "Give --replace, with all of their conversations on this task, to take its place"
        if self.append:
            if any(repeats.is_version(old, rows) for old in namesakes):
                raise AtworkError(
                    f"'{name}' is another version of a conversation that the study has for {who}, "
                    f"so --append would double its turns. {replace}."
                )
        elif namesakes or not signs.isdisjoint(repeats.signs(rows)):
            raise AtworkError(
                f"'{name}' may be another version of the transcript that the study has for "
                f"{who}. {replace}, or --append if it is a further conversation."
            )

    def _describe(self, who: str, conversation: Conversation, rows: list[Cells]) -> None:
        counts = [f"{count} {kind}" for kind, count in conversation.left_out.items() if count]
        if conversation.abandoned:
            counts.append(f"{len(conversation.abandoned)} off the active branch")
        rest = f" Left out: {'; '.join(counts)}." if counts else ""
        turns = f"{rows[0]['turn']}-{rows[-1]['turn']}"
        if rest or not conversation.table:  # a log has thousands, and is summed up
            self.draft.note(f"{who}: turns {turns} from '{conversation.id}'.{rest}")
        for speaker, what in (("user", "prompt"), ("assistant", "response")):
            present = {row["turn"] for row in rows if row["speaker"] == speaker}
            if lacking := [row["turn"] or "" for row in rows if row["turn"] not in present]:
                conversation.warnings.append(f"no {what} with text in turn {listing(lacking)}.")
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
