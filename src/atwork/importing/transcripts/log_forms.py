"""The ways in which a table holds chats: a message, a turn or a whole chat to a row."""

import re
from collections import defaultdict

from atwork.errors import AtworkError
from atwork.importing.tables import fields
from atwork.importing.tables.fields import PROMPT, RESPONSE, Form, Reading

TIME = (
    r"(time ?stamp|date ?time|(created|sent|logged)( at| on| time| date)?|create time|ts)"
    r"( utc| ms)?"
)
WHOSE = {"participant_id": (*fields.PARTICIPANT, *fields.PERSON, "user"), **fields.ATTEMPT}
WHEN = {
    "conversation_id": fields.CONVERSATION,
    "turn": fields.TURN,
    "position": (
        r"(message|msg|utterance) (index|idx|number|no|order|position)|seq|sequence( number)?",
    ),
    "sent_at": (TIME, f"(message|prompt|request) ({TIME}|time)", "time( utc)?"),
    "date": (),
    "model": ("model (name|slug|id|version)",),
    "attached": (),
    "attached_from": (),
}
# Where a row is a survey's response, its id is the person's and its time is no message's.
RESPONDENT = WHOSE | {"participant_id": (*WHOSE["participant_id"], "id")}

MESSAGES = Form(
    {
        "speaker": fields.SPEAKER,
        "text": fields.TEXT,
        "finish_reason": ("stop reason",),
        "kind": ("(message|msg|content) type", "type", "event( type| name)?", "channel"),
        "parent_id": ("parent( message)? (id|uuid)",),
        **WHOSE,
        **WHEN,
    },
    ("speaker", "text"),
)
TURNS = Form(
    {
        "prompt": (PROMPT, "user|human"),
        "response": (RESPONSE,),
        "answered_at": (f"(response|reply) {TIME}|responded at",),
        **WHOSE,
        **WHEN,
    },
    ("prompt", "response"),
)
NUMBERED_TURNS = Form(
    {
        "prompt_1": (rf"({PROMPT}|user|human) 1|((turn|t) )?1 ({PROMPT}|user|human)",),
        "response_1": (rf"({RESPONSE}) 1|((turn|t) )?1 ({RESPONSE})",),
        **RESPONDENT,
        "conversation_id": fields.CONVERSATION,
    },
    ("prompt_1", "response_1"),
)
TYPED_MESSAGES = MESSAGES._replace(
    usual={**MESSAGES.usual, "speaker": ("(message |msg )?type|source|direction",)}
)
CHATS = Form(
    {
        "transcript": fields.TRANSCRIPT,
        **RESPONDENT,
        "conversation_id": (*fields.CONVERSATION[:2], "id|uuid"),
        "model": (),
        "response": ("response (choices|content|text)", "completion|reply|output"),
    },
    ("transcript",),
)
MESSAGE_ID = re.compile(r"((message|msg|row) )?(id|uuid)|index|idx|order|step")
FORMS = (MESSAGES, NUMBERED_TURNS, TURNS, TYPED_MESSAGES, CHATS)
NO_TABLE = (
    'no columns hold a chat. For a message to a row, give --map "HEADER=speaker" and --map '
    '"HEADER=text"; for a turn to a row, prompt and response; for a whole chat, transcript.'
)


def other_column(reading: Reading, usual: re.Pattern[str]) -> int | None:
    """A column that helps if its cells fit, and is no fault if they do not."""
    headings, free = reading.table.headings, (n for n, meant in reading.others.items() if not meant)
    return next((n for n in free if usual.fullmatch(fields.words(headings[n].text))), None)


def turn_columns(reading: Reading) -> list[tuple[int, int]]:
    """The prompt's and the response's column for each turn of a row, taken from its others."""
    if reading.form not in (TURNS, NUMBERED_TURNS):
        return []
    columns = map(reading.columns.__getitem__, reading.form.required)
    turns: dict[int, dict[str, int]] = defaultdict(dict)
    turns[-1 if reading.form is TURNS else 1] = dict(zip(TURNS.required, columns, strict=True))
    for n, meant in list(reading.others.items()):
        names = [meant] if meant else reading.table.headings[n].names
        if name := next(filter(fields.NUMBERED.fullmatch, map(fields.words, names)), None):
            side = "response" if re.search(rf"\b({RESPONSE})\b", name) else "prompt"
            if turns[int(re.sub(r"\D", "", name))].setdefault(side, n) != n:
                raise AtworkError(f"two columns read as '{name}'. Give --map \"HEADER=ignore\".")
            del reading.others[n]
    for sides in turns.values():
        if len(sides) < 2:
            header = reading.table.headings[min(sides.values())].full
            raise AtworkError(
                f"'{header}' is one side of a turn, and no column is the other. Name each pair as "
                'in "Prompt 2" and "Response 2", or give --map "HEADER=ignore".'
            )
    return [(turns[number]["prompt"], turns[number]["response"]) for number in sorted(turns)]
