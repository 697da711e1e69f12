"""A coder's decisions, as changes to the seeds. Each says how a thing should stand, not how to
change it, so that one sent twice, or from two tabs, does no harm."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from atwork.coding.material import Place, place_of
from atwork.importing.codes.locate import trimmed
from atwork.importing.draft import Draft
from atwork.importing.table import Cells
from atwork.importing.transcripts.places import stretches
from atwork.study.cells import fold
from atwork.workbench.serving import Refused
from atwork.workbench.transcripts import Span, Transcript, span_of

Line = Annotated[
    str, Field(pattern=r"^[^\x00]*$"), AfterValidator(lambda typed: " ".join(typed.split()))
]


class OnUtterance(BaseModel):
    who: str
    key: str


class Reading(OnUtterance):
    kind: Literal["read"]
    on: bool
    blind: bool  # as the page was when the coder decided


class Coding(OnUtterance):
    kind: Literal["code"]
    on: bool
    blind: bool
    code: str
    span: Span | None


class Settling(OnUtterance):
    kind: Literal["settle"]
    code: str
    applies: bool | None


class Defining(BaseModel):
    """An inductive code, which is its own name."""

    kind: Literal["define"]
    on: bool
    code: Annotated[Line, Field(min_length=1)]
    description: Line = ""


Decision = Annotated[Reading | Coding | Settling | Defining, Field(discriminator="kind")]


def mark(draft: Draft, transcript: Transcript, coder: str, decision: Reading | Coding) -> None:
    said = transcript.utterance(decision.key)
    if said.place in transcript.closed_to(coder):
        raise Refused("That utterance's codes have been compared. Settle it under Disagreements.")
    is_blind = decision.blind and transcript.is_blind_for(coder)
    whose: Cells = {"participant_id": transcript.who, "coder": coder, "blind": _flag(is_blind)}
    given = transcript.codes_of(coder)[said.place]
    if isinstance(decision, Coding):
        row = whose | cells_of(said.place) | {"code": decision.code}
        _code(draft, given, row | _quote(said.text, decision.span), said.text, decision.on)
    elif given and not decision.on:
        raise Refused("That utterance has codes of yours, so it stays read.")

    read = transcript.read_by(coder) - {said.place}
    if decision.on or (isinstance(decision, Coding) and said.place in transcript.read_by(coder)):
        read.add(said.place)
    rows = [row for row in transcript.coverage if row["coder"] == coder]
    if read != transcript.read_by(coder) or not rows:
        everything = {one.place[1:] for one in transcript.utterances.values()}
        fresh = [whose | row for row in stretches({place[1:] for place in read}, everything)]
        draft.table("coverage").swap(rows, fresh, ["first_turn", "speaker"])


def cells_of(place: Place) -> Cells:
    return {column: str(cell) for column, cell in place._asdict().items()}


def _flag(value: bool | None) -> str | None:
    return None if value is None else str(value).lower()


def _quote(text: str, span: Span | None) -> Cells:
    if span is None:
        return {}
    start, end = trimmed(text, *span)
    if not 0 <= span[0] <= start < end <= span[1] <= len(text):
        raise Refused("The selection holds none of the utterance's words.")
    return {"quote": text[start:end], "quote_start": str(start)}


def _code(draft: Draft, given: list[Cells], row: Cells, text: str, on: bool) -> None:
    wanted = row["code"], span_of(text, row)
    same = [other for other in given if (other["code"], span_of(text, other)) == wanted]
    if not on:
        draft.table("codes").swap(same, [], [])
    elif row["code"] not in _names(draft):
        raise Refused(f"The study has no code '{row['code']}' any more.")
    elif not same:
        draft.table("codes").rows.append(row)


def _names(draft: Draft) -> dict[str, str]:
    return {
        row[column] or "": row["name"] or ""
        for seed, column in (("subtasks", "subtask_id"), ("codebook", "code"))
        for row in draft.table(seed).rows
    }


def define(draft: Draft, decision: Defining) -> None:
    codebook, code = draft.table("codebook"), decision.code
    held = codebook.by("code")[code]
    if not decision.on:
        if draft.table("codes").by("code")[code]:
            raise Refused(f"'{code}' is in use, so it stays in the codebook.")
        codebook.swap(held, [], [])
    elif not held:
        if fold(code) in {fold(label) for pair in _names(draft).items() for label in pair}:
            raise Refused(f"The study already has a code like '{code}'.")
        codebook.rows.append({"code": code, "name": code, "description": decision.description})


def settle(transcript: Transcript, coder: str, decision: Settling) -> None:
    cell = transcript.utterance(decision.key).place, decision.code
    rows = [row for row in transcript.settlements if (place_of(row), row["code"]) == cell]
    if not rows:
        raise Refused("That disagreement is no longer there.")
    settled_by = None if decision.applies is None else coder
    rows[0].update(applies=_flag(decision.applies), settled_by=settled_by)
