"""When a transcript is replaced, keep codes, coverage and settlements on their utterances."""

from collections import defaultdict
from difflib import SequenceMatcher
from functools import cache

from atwork.errors import AtworkError
from atwork.importing.draft import Draft
from atwork.importing.table import Cells
from atwork.importing.transcripts.places import Place, covers, place, stretches
from atwork.importing.wording import bullets

# By seed, what tells apart the rows on one utterance.
KEYS = {"codes": ("code", "coder", "quote", "quote_start"), "settlements": ("code",)}


class Mover:
    def __init__(self, draft: Draft, drop_codes: bool) -> None:
        self.draft, self.drop_codes = draft, drop_codes
        self.rows = cache(lambda seed: draft.table(seed).by("participant_id"))

    def move(self, who: str, old: list[Cells], new: list[Cells], others: list[Cells]) -> None:
        """Follow each utterance whose text is unchanged to its new turn."""
        if not any(self.rows(seed)[who] for seed in (*KEYS, "coverage")):
            return
        pairs = _pairs(old, new)
        moves = {place(old[index]): place(new[other])[0] for index, other in pairs.items()}
        moves |= {place(row): place(row)[0] for row in others}
        codes = self.rows("codes")[who]
        lost = [row for row in codes if place(row, "codes") not in moves]
        if lost and not self.drop_codes:
            where = (f"turn {row['turn']}, {row['speaker']}: {row['code']}" for row in lost)
            raise AtworkError(
                f"The new transcript of {who} changes or lacks utterances that have codes. Give "
                f"--drop-codes to delete these codes, then import them again:{bullets(where)}"
            )
        if has_new_text := len(set(pairs.values())) < len(new):
            self.warn_of_new_text(who)
        for seed in KEYS:
            self._move_rows(seed, who, moves)
        if has_new_text or any(turn != moved for (turn, _), moved in moves.items()):
            self._move_coverage(who, moves, set(map(place, new + others)))

    def warn_of_new_text(self, who: str) -> None:
        coverage = self.rows("coverage")[who]
        coders = {row.get("coder") for row in self.rows("codes")[who] + coverage}
        if coders - {row["coder"] for row in coverage if row.get("last_turn")}:
            self.draft.warn(f"{who} has codes, so the new text counts as read until you code it.")
        elif coders:
            self.draft.warn(f"{who} was coded, and the new text is unread in coverage.csv.")

    def _move_rows(self, seed: str, who: str, moves: dict[Place, int]) -> None:
        gone, sources = [], dict[object, Place]()
        for row in self.rows(seed)[who]:
            spot = place(row, seed)
            key = (moves.get(spot), spot[1], *map(row.get, KEYS[seed]))
            # Two copies of a turn that become one can have had the same code.
            if spot not in moves or sources.setdefault(key, spot) != spot:
                gone.append(row)
            elif moves[spot] != spot[0]:
                row["turn"] = str(moves[spot])
        self.draft.table(seed).swap(gone, [], [])

    def _move_coverage(self, who: str, moves: dict[Place, int], everything: set[Place]) -> None:
        for row in self.rows("coverage")[who]:
            if row.get("first_turn") or row.get("last_turn"):
                read = {(moved, spot[1]) for spot, moved in moves.items() if covers(row, spot)}
                rows = [row | stretch for stretch in stretches(read, everything)]
                self.draft.table("coverage").swap([row], rows, ["coder"])


def _pairs(old: list[Cells], new: list[Cells]) -> dict[int, int]:
    before = [(place(row)[1], row["text"]) for row in old]
    after = [(place(row)[1], row["text"]) for row in new]
    pairs = {
        index + step: other + step
        for index, other, size in SequenceMatcher(None, before, after, False).get_matching_blocks()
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
    # An opening that two conversations share may have been stored twice.
    names = {row.get("conversation_id") for row in new}
    openings: list[int] = []
    for index, row in enumerate(old):
        goes_on = index and old[index - 1].get("conversation_id") == row.get("conversation_id")
        openings.append(hash((openings[-1] if goes_on else 0, before[index])))
    twins = {openings[index]: other for index, other in pairs.items()}
    for index, opening in enumerate(openings):
        if opening in twins and old[index].get("conversation_id") in names:
            pairs.setdefault(index, twins[opening])
    return pairs
