"""The codes that only some of an utterance's readers gave, as in `fct_code_disagreements`."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from atwork.coding.material import Material, Place, flag, place_of
from atwork.coding.passes import UNNAMED, passes, read_codings, read_coverage
from atwork.importing.draft import Draft
from atwork.workbench.decisions import cells_of
from atwork.workbench.serving import Refused
from atwork.workbench.transcripts import Transcript, span_of

Cell = tuple[Place, str]


def find(folder: Path, material: Material) -> defaultdict[str, dict[Cell, list[str]]]:
    """For each participant, the disputed utterances and codes, with their readers."""
    codings, givers = read_codings(folder, material), defaultdict(set)
    for coding in codings:
        givers[coding.utterance, coding.code].add(coding.coder)
    readers = {
        code: coded.readers
        for coded in passes(material, codings, read_coverage(folder, material), "any")
        for code in coded.codes
    }
    found = defaultdict[str, dict[Cell, list[str]]](dict)
    for (number, code), names in givers.items():
        if number is not None and names != readers[code][number]:
            place = material.utterances[number].place
            cell = place, material.codes[code].code
            found[place.participant_id][cell] = sorted(readers[code][number])
    return found


def unfinished(transcript: Transcript) -> list[str]:
    """The coders whose blind work a comparison would spoil."""
    left = filter(transcript.is_left_by, transcript.readings)
    return sorted(filter(transcript.is_blind_for, left))


def verdicts(transcript: Transcript) -> dict[Cell, bool | None]:
    return {
        (place_of(row), row["code"] or ""): flag(row, "applies") for row in transcript.settlements
    }


def open_up(draft: Draft, transcript: Transcript, disputed: dict[Cell, list[str]]) -> None:
    """Record that these were seen, before they are shown."""
    if waiting := unfinished(transcript):
        raise Refused(f"{' and '.join(waiting)} must first finish this transcript, blind.")
    known = verdicts(transcript)
    for place, code in sorted(disputed.keys() - known.keys(), key=lambda c: (c[0].order, c[1])):
        draft.table("settlements").rows.append(cells_of(place) | {"code": code, "applies": None})


def side_by_side(transcript: Transcript, disputed: dict[Cell, list[str]]) -> list[dict[str, Any]]:
    keys = {said.place: key for key, said in transcript.utterances.items()}
    codes = {coder or UNNAMED: transcript.codes_of(coder) for coder in transcript.readings}
    known = verdicts(transcript)
    return [
        {
            "key": keys[place],
            "code": code,
            "applies": known[place, code],
            "coders": [
                {
                    "coder": coder,
                    "codes": [
                        {"code": row["code"], "span": span_of(text, row)}
                        for row in codes.get(coder, {}).get(place, [])
                    ],
                }
                for coder in disputed[place, code]
            ],
        }
        for place, code in sorted(disputed.keys() & known.keys(), key=lambda c: (c[0].order, c[1]))
        for text in [transcript.utterances[keys[place]].text]
    ]
