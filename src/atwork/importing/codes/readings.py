"""Keep true what the seeds say of a coder's reading: how far it went, and whether it was blind."""

from collections import Counter, defaultdict

from atwork.importing.draft import Draft
from atwork.importing.table import Cells
from atwork.importing.transcripts.places import covers, place, stretches
from atwork.importing.wording import listing
from atwork.study.cells import yes_or_no
from atwork.study.seeds import LAYOUTS

Whose = tuple[str, str]  # the participant and the coder
SIGHTED = "was changed elsewhere, and no longer counts as blind"
SETTLED = "changed after disagreements were settled. The settlements stand"
BEYOND = "goes beyond coverage.csv, which now has the coded utterances. Widen it if more were read"


class Readings:
    """Made before an import of codes, and mended after it."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._before = self._work()

    def mend(self) -> None:
        codes, coverage = self._rows("codes"), self._rows("coverage")
        said = self._draft.table("utterances").by("participant_id")
        settled = self._draft.table("settlements").by("participant_id")
        warnings = defaultdict(list)
        for (who, coder), work in self._work().items():
            if work == self._before.get((who, coder)):
                continue
            rows, read = codes[who, coder], coverage[who, coder]
            name = f"{who} by {coder or 'no named coder'}"
            # Only `atwork code` can know that nothing else was in sight.
            for row in rows + read:
                if yes_or_no(row.get("blind") or ""):
                    row["blind"] = None
                    warnings[SIGHTED].append(name)
            if settled[who] and (who, coder) in self._before:
                warnings[SETTLED].append(name)
            coded = {place(row, "codes") for row in rows} if read else set()
            if beyond := {spot for spot in coded if not any(covers(row, spot) for row in read)}:
                self._draft.table("coverage").rows += [
                    {"coder": coder, "participant_id": who, **stretch}
                    for stretch in stretches(beyond, set(map(place, said[who])))
                ]
                warnings[BEYOND].append(name)
        for what, names in warnings.items():
            self._draft.warn(f"The coding of {listing(names, limit=8)} {what}.")

    def _rows(self, seed: str) -> defaultdict[Whose, list[Cells]]:
        groups = defaultdict(list)
        for row in self._draft.table(seed).rows:
            groups[row["participant_id"] or "", row.get("coder") or ""].append(row)
        return groups

    def _work(self) -> dict[Whose, Counter[object]]:
        work: dict[Whose, Counter[object]] = defaultdict(Counter)
        for seed in ("codes", "coverage"):
            for whose, rows in self._rows(seed).items():
                work[whose].update(tuple(map(row.get, LAYOUTS[seed].columns)) for row in rows)
        return work
