"""Tell a copied page's buttons, notices and previews from the words of its messages."""

import re
from typing import NamedTuple

from atwork.study import cells

NOTICE = re.compile(
    r"skip to (main )?content|(thought|reasoned|worked) for (a (few|couple of) |\d+ ?)"
    r"(s|m|second|minute)s?( \d+ ?s(econds?)?)?( ?[>›])?|(no file chosen)+|(top|bottom) of form"
    r"|(chatgpt|claude|gemini|copilot)( is (an )?ai and)? can make mistakes(\.|, so|, incl).*"
    r"|powered by \[?\w+ exporter\b.*"
    r"|uploaded (an )?image|is this conversation helpful so far\?|do you like this personality\?"
)
BUTTON = re.compile(r"copy|edit|copy ?edit|copy code")
LANGUAGE = re.compile(
    r"python|r|sql|bash|shell|json|yaml|javascript|typescript|java|c|cpp|csharp|html|css|markdown"
    r"|plaintext|text|latex|excel|vba|matlab|stata|makefile|mathematica|scss|less|vbnet|arduino"
)
MODEL = r"(4o|o[134]|(chat)?gpt[- ]?\d(\.\d)?o?)([- ](mini|pro|high|preview|thinking|instant))*"
MONTH = rf"{cells.MONTH}[a-z]*"
# Each of these is page text only at the start, or at the end, of a message that has more.
OPENING = {
    "user": re.compile(r"\S+\.(png|jpe?g|gif|webp)|screenshot .*\.png"),
    "assistant": re.compile(
        r"chatgpt|show thinking|searched( the web| \d+ sites?)|searching the web|analy[sz]ed"
        r"|finished (thinking|analyzing)|memory updated|updated saved memory|stopped thinking"
    ),
}
PAGER = r"(?P<shown>[2-9]) ?/ ?(?P=shown)"
CLOSING = {
    "user": re.compile(rf"show (more|less|thinking)|chatgpt|{PAGER}"),
    "assistant": re.compile(
        rf"{MODEL}|(claude )?(sonnet|opus|haiku) \d(\.\d)?|sources|retry|share|ask anything"
        r"|(good|bad) response|read aloud|regenerate( response)?|export to sheets|deep research"
        rf"|(write a message|reply( to claude)?)\.\.\.|branched from .*|{PAGER}"
    ),
}
TIME = re.compile(rf"\d\d?:\d\d( ?[ap]m)?|{MONTH} \d\d?(, \d{{4}})?|\d\d? {MONTH}( \d{{4}})?")
STAMP = re.compile(r"[\d/.-]{8,10},? \d\d?:\d\d(:\d\d)?( ?[ap]m)?")
FILE = re.compile(r"[^/\\]+\.(pdf|docx?|xlsx?|csv|pptx?|txt|md|json|py|ipynb)")
FILE_BADGE = re.compile(
    r"pdf|docx?|xlsx?|csv|pptx?|txt|md|json|py|document|spreadsheet|presentation|file|[\d,]+ lines"
)
MORE_SOURCES = re.compile(r"\+\d\d?")
SOURCE = re.compile(r"[^\W\d][^\s:=]*( [^\s:=]+){0,4}(?<!\.)")
TWICE = re.compile(r"(.{8,200}?|\D{2,7}?(?=.{2,7}$))\s*(?:…|\.\.\.)?(?=\1)")
SUMMARY = re.compile(r"[^\W\d_][^=(){};|\t]* [^=(){};|\t]*[^\W_]\.?")


class Line(NamedTuple):
    number: int
    start: int
    end: int
    text: str
    key: str  # folded, and empty if the line is too long to be page text


def anywhere(lines: list[Line], speaker: str) -> list[Line]:
    """Of a message's lines that are not blank, those that are not notices or buttons."""
    kept: list[Line] = []
    for line in lines:
        # A prompt can open with the word "Edit".
        if BUTTON.fullmatch(line.key) and (kept or speaker != "user"):
            if kept and LANGUAGE.fullmatch(kept[-1].key) and line.key != "edit":
                kept.pop()
        elif not NOTICE.fullmatch(line.key):
            kept.append(line)
    return kept


def of_typed(lines: list[Line]) -> list[Line]:
    """Exporters put a time below each label, and a rule between messages."""
    lines = lines[1:] if lines[1:] and STAMP.fullmatch(lines[0].key) else lines
    return lines[:-1] if lines[1:] and lines[-1].key == "---" else lines


def of_page(lines: list[Line], speaker: str) -> tuple[list[Line], list[str]]:
    """Those that are not a page's own text either, and the names of the files shown as attached."""
    lines, names = list(lines), []
    while speaker == "user" and lines[1:] and FILE.fullmatch(lines[0].key):
        if not FILE_BADGE.fullmatch(lines[1].key):
            break
        names.append(lines.pop(0).text.strip())
        while lines and FILE_BADGE.fullmatch(lines[0].key):
            del lines[0]
    while lines[1:] and OPENING[speaker].fullmatch(lines[0].key):
        del lines[0]
    while lines[1:] and CLOSING[speaker].fullmatch(lines[-1].key):
        del lines[-1]
    return lines if speaker == "user" else _without_sources(lines), names


def _without_sources(lines: list[Line]) -> list[Line]:
    """After a sentence, a source is a short name and a count such as "+2", on one line or two."""
    kept: list[Line] = []
    for line in lines:
        name, plus, count = line.key.rpartition("+")
        start = len(kept) - (not name)
        is_counted = start > 0 and MORE_SOURCES.fullmatch(plus + count)
        if is_counted and SOURCE.fullmatch(name.strip() or kept[-1].key):
            before = kept[start - 1].text.rstrip()
            if before[-1] in '.!?"”' or (not name and before[-1] != ":" and before.count(" ") > 6):
                del kept[start:]
                continue
        kept.append(line)
    return kept


def of_claude(lines: list[Line], speaker: str, has_preview: bool) -> list[Line]:
    """Claude's headings have a preview, its prompts a time, and its steps a summary, twice."""
    lines = list(lines)
    if has_preview and lines:
        lines[:1] = _without_preview(lines[0], lines[1:])
    if speaker == "user":
        return lines[:-1] if lines[1:] and TIME.fullmatch(lines[-1].key) else lines
    kept: list[Line] = []
    for line in lines:
        is_twice = kept and kept[-1].text == line.text and line.text[0].isupper()
        if is_twice and SUMMARY.fullmatch(line.key):
            kept.pop()
        else:
            kept.append(line)
    return kept


def _without_preview(first: Line, rest: list[Line]) -> list[Line]:
    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text)

    if rest and letters(first.text) in letters("".join(line.text for line in rest)):
        return []
    # Some browsers copy the heading and the message as one line.
    if twice := TWICE.match(first.text):
        return [first._replace(start=first.start + twice.end(), text=first.text[twice.end() :])]
    return [first]
