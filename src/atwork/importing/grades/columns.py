"""Tell from a grade sheet's headers what each column holds."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.names import Subtasks
from atwork.importing.tables import fields
from atwork.study.cells import fold

# What can be said of one subtask.
FIELDS = {
    "completeness": r"\bcompleteness\b|^how complete\b",
    "output_quality": r"\boutput[ -]?quality\b|\bquality of (the )?output\b|^quality( \(.*)?$",
    "room_for_improvement": r"\broom[ -]?for[ -]?improvement\b",
    "satisfactory": r"\bsatisfactory\b",
}
COMMENT = r"\b(comments?|remarks?|notes?|feedback|rationale)\b"
REASON = r"(completeness|quality|improvement|satisfactory) (justif|explan|reason)\w*$"
# With one of these, a short header is about a grade and does not hold it.
ABOUT = re.compile(r"^[^(]*\b(confidence|max|maximum|weight|possible)\b(?!\W*\d)")
MAX_ABOUT_WORDS = 5
ID = r"([ -]?(id|code|number|no\.?|#|name))?"
# What says whose grades a row holds: the header itself, then words within a question.
KEYS = {
    "participant_id": (
        rf"(participant|student|subject){ID}|pid",
        rf"\bparticipant\b|^({fields.PERSON[0]})$",
    ),
    "grader_id": (
        rf"(grader|rater|marker|assessor|evaluator|reviewer|coder|annotator|judge|scorer){ID}",
        r"\b(grader|rater|(graded|rated|scored) by|your name)\b",
    ),
    "subtask_id": (rf"sub ?-?task{ID}", r"\bsub-?task\b"),
    "task": (rf"task{ID}", None),
    "timestamp": (r"time ?stamp|completion time", None),
    "measure": (r"measure|criterion|dimension|metric", None),
    "grade": (r"grade|score|rating|value", None),
}
ROLES = (*KEYS, "comment", "ignore")  # beside the study's grades
SPELLINGS = (*(name.replace("_", " ") for name in FIELDS), "participant", "grader", "grader id")
SCALE = re.compile(r"[\s:]+\[?[01] ?(-|–|to) ?\d+\]?$")  # as in "Completeness 0-5"
SHORT_ID = re.compile(r"[^\W\d_]+[ _-]?\d+")
SEPARATOR = re.compile(r"\([^()]*\)|(\s+[-–—|/]\s+|\s*[:\n]\s*|[_\s]+|(?<!\d)-|-(?!\d))")


class Column(NamedTuple):
    role: str
    subtask: str | None = None  # its label, in a wide sheet
    guessed: bool = False  # from a word within a longer header
    person: str = ""  # the grader or participant, where those are across the top

    @property
    def is_measure(self) -> bool:
        return self.role not in ROLES

    @property
    def is_grade(self) -> bool:
        """The role "grade" is a grade whose measure the header does not give."""
        return self.is_measure or self.role == "grade"


def _words(text: str) -> str:
    return fold(re.sub(r"_|(?<=[a-zA-Z])\.(?=[a-zA-Z])", " ", text)).strip(" :*?")  # R writes dots


def field(text: str) -> str | None:
    """The one measure that a text names, or "comment"."""
    words = _words(text)
    found = {name: at.start() for name, form in FIELDS.items() if (at := re.search(form, words))}
    # "Notes on completeness" is a comment, but not "Completeness. Note that 0 means..."
    comment = re.search(COMMENT, words) or re.search(REASON, words)
    if comment and (
        comment.end() == len(words) or all(comment.start() < n for n in found.values())
    ):
        return "comment"
    return next(iter(found)) if len(found) == 1 else None


class Headers:
    """Reads the names in a sheet, by the study's subtasks and the user's --map and --measure."""

    def __init__(
        self,
        subtasks: Subtasks,
        measures: Collection[str],
        mapping: Mapping[str, str],
        measure: str | None,
    ) -> None:
        self.subtasks, self.measures = subtasks, measures
        self.mapping, self._measure = mapping, measure
        self._ids: dict[str, str | AtworkError] = {}

    def score(self, cells: list[str]) -> int:
        """Count what a row names. In a header, unlike in data, some of it is not a subtask."""
        columns = {column for cell in cells if (column := self.column(cell))}
        named = sum(1 if column.role == "grade" or column.guessed else 100 for column in columns)
        # On its side, or with participants across the top, a header may name no more.
        has_ids = len(cells) > 2 and not cells[0] and all(map(SHORT_ID.fullmatch, cells[1:]))
        return named + 50 * (Column("participant_id") in columns or has_ids)

    def read(self, header: str, sheet_title: str) -> Column | None:
        column = self.column(header)
        if column and column.role == "grade":
            measure = self._measure or self._named(sheet_title) or field(sheet_title)
            return column._replace(role=measure) if measure and measure in self.measures else column
        if (
            not column
            and not re.search(r"\d", header)
            and (near := difflib.get_close_matches(_words(header), SPELLINGS, 1, 0.85))
        ):
            raise AtworkError(
                f"the header '{header}' is like '{near[0]}'. Correct it, or give "
                f'--map "{header}=ignore".'
            )
        return column

    def column(self, header: str) -> Column | None:
        if not header or len(header) > fields.MAX_HEADER_LENGTH:
            return None
        if (meant := self._meant(header)) in ROLES:
            return Column(meant)
        if named := self._named(meant):
            return Column(named)
        for role, (exact, _) in KEYS.items():
            if re.fullmatch(exact, _words(meant)):
                return Column(role)
        if self.subtasks.matches(meant):
            return Column("grade", meant)
        scale = SCALE.search(meant)
        if scale and not self.subtasks.matches(scale[0].strip(" :[]")):
            meant = meant[: scale.start()]
        splits = list(split(meant))
        known = [one for one in splits if self.subtasks.matches(self._meant(one[1]))]
        for stem, label, _ in known:
            if named := self._field(stem):
                return Column(named, label)
        for stem, label, marked in splits:
            if marked and (named := self._field(stem)) and field(label) != named:
                return Column(named, label)
        for _, label, marked in known:
            if marked:
                return Column("grade", label)
        if ABOUT.search(words := _words(meant)) and len(words.split()) <= MAX_ABOUT_WORDS:
            return None
        if named := self._named(meant) or field(meant):
            return Column(named)
        for role, (_, loose) in KEYS.items():
            if loose and re.search(loose, _words(meant)):
                return Column(role, guessed=True)
        return None

    def is_exact(self, header: str) -> bool:
        """Whether it is a measure's name or the like, with no other words."""
        words = _words(header)
        forms = (KEYS["grade"][0], COMMENT, *FIELDS.values())
        return bool(self._named(header)) or any(re.fullmatch(form, words) for form in forms)

    def measure(self, text: str) -> str:
        if not (named := self._field(text)) or named not in self.measures:
            raise AtworkError(f"'{text}' is not a measure. Give --map \"{text}=MEASURE\".")
        return named

    def subtask(self, label: str) -> str:
        self.subtasks.check_number(label)
        if label not in self._ids:
            self._ids[label] = self._find(label)
        if isinstance(found := self._ids[label], AtworkError):
            raise found.with_traceback(None)
        return found

    def _find(self, label: str) -> str | AtworkError:
        if not label:
            return AtworkError("the subtask is blank. Fill it in.")
        meant = self._meant(label)
        # A study with no decomposition yet keeps the label, which importing one links.
        if found := self.subtasks.find(meant) if self.subtasks.names else " ".join(meant.split()):
            return found
        near = self.subtasks.near(label.replace(",", "."))
        hint = f" (it is like {self.subtasks.describe(near)})" if near else ""
        return AtworkError(f"'{label}' is not a subtask{hint}. Give --map \"{label}=ID\".")

    def _meant(self, name: str) -> str:
        return self.mapping.get(fold(name), name)

    def _field(self, text: str) -> str | None:
        meant = self._meant(text)
        return "ignore" if meant == "ignore" else self._named(meant) or field(meant)

    def _named(self, text: str) -> str | None:
        """The grade whose very name this is. A study's own is found in no other way."""
        name = re.sub(r"[ -]", "_", re.sub(r" \([\d -]*(to [\d ]*)?\)$", "", _words(text)))
        return name if name in self.measures else None


def split(header: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to part a header into a question and a subtask, and whether a mark parts them."""
    for bracket in re.finditer(r"\[", header) if header.endswith("]") else ():
        stem, row = header[: bracket.start()].strip(), header[bracket.end() : -1].strip()
        if row.count("[") == row.count("]"):
            yield stem, row, True
            yield row, stem, True
    for gap in SEPARATOR.finditer(header):
        left, right = header[: gap.start()].strip(), header[gap.end() :].strip()
        if gap[1] and left and right:
            marked = (
                bool(gap[1].strip(" _\n\t\xa0")) and gap[1] != "-" and not right.startswith("(")
            )
            yield left, right, marked
            yield right, left, marked
