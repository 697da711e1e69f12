"""The numbers that count in a text, read as on the page (Section 4.1.3)."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import pairwise
from typing import NamedTuple

from atwork.measures.page import Page

SCALES = {
    3: "thousand k",
    5: "lakh lakhs",
    6: "million mn mln mm m",
    7: "crore crores",
    9: "billion bn bln b",
    12: "trillion tn t",
}
POWERS = {word: power for power, words in SCALES.items() for word in words.split()}
SMALL, YEARS = range(21), range(1900, 2101)
# "4,189 thousand" is also 4189, but "30 million" and 30 agree only by chance.
LEAST_FACE = 100
# The table's column holds 26 digits before the point, and 12 after it.
LARGEST, FINEST = Decimal("1e26"), Decimal("1e-12")

SPACE = r"[^\S\t\r\n]"
THIN = r"[\u00a0\u2007\u2009\u202f'’_]"
CURRENCY = r"(?:(?:US|[ACS])?[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|INR|Rs\.?)(?![a-z]))"
PERCENT = rf"\)?{SPACE}*(?P<percent>[%％]|(?i:per{SPACE}?cent|pct)\b)"
SCALE = rf"""(?P<scale>
    (?:\s{{1,3}}|-)?(?i:thousand|[mb]illion|trillion|lakhs?|crores?|ml?n|bl?n|tn)
    | [kKmMbBT] | mm | MM | {SPACE}(?:[kKMB]|MM)(?!-\w)
)(?![\w&/²³])"""
UNIT = rf"{SPACE}?(?:[%％€]|(?i:per{SPACE}?cent|thousand|[mb]illion|trillion|ml?n|bl?n)\b)"
NUMBER = rf"""
(?:(?P<currency>{CURRENCY}){SPACE}*\(?)?
(?:
    (?P<comma>
        \d{{1,3}}(?:(?:\.|{THIN})\d{{3}})+,\d\d?(?![\d,.]?\d) | [1-9]\d{{0,2}}(?:\.\d{{3}}){{2,}}
        | (?<!\d,)\d+,\d\d?(?={UNIT})
    )
  | (?P<point>
        (?:
            (?<!\d,)[1-9]\d{{0,2}}(?:(?:,\d\d)*(?:,\d{{3}})++|(?:{THIN}\d{{3}})++)(?!,?\d)
            # Plain spaces also part the cells of a row, so 120 150 180 is three numbers.
          | (?<!\d\ )[1-9](?:\d?|\d\d(?=(?:\ \d{{3}}){{0,4}}\ 0))(?:\ \d{{3}})++(?![\ ,]?\d|%)
          | \d++
        )(?:\.\d++)?
      | (?<![\w.)])\.\d++
    )
)
(?:
    [eE](?P<e>[-+−]?\d\d?)\b
  | {SPACE}*[×x*]{SPACE}*10(?:\^\(?(?P<power>[-−]?\d\d?)\b|(?P<raised>⁻?[⁰¹²³⁴-⁹]{{1,2}}))
)?
(?:{PERCENT}|{SCALE})?
(?P<currency_after>{SPACE}?[€£](?!{SPACE}?\d))?
"""

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
DAY = r"(?:[12]\d|3[01]|0?[1-9])"
# A label's digits end here, with nothing after them that makes a quantity.
ENDS = rf"(?![.,]?\d|{UNIT}|[kKMBx]\b)"
LABEL = rf"\d{{1,5}}(?:\.\d{{1,3}})*+{ENDS}"
PARTS = (
    "[Ss]ection|[Ss]ubsection|[Ss]tep|[Cc]hapter|[Pp]age|[Ss]lide|[Ee]quation|[Ss]ubtask|[Ff]igure"
    "|[Tt]able|Exhibit|Part|Note|Item|Question|Task|Rule|Article|Clause|[Pp]aragraph|[Ll]ine|Row"
)
NAMES = (
    r"[Vv]ersion|Appendix|Form|Schedule|Phase|Volume|S&P|Fortune|FTSE|Russell|Nikkei|Nasdaq|ISO"
    r"|IFRS|IAS|ASC|RFC|GPT|ChatGPT|Claude|Gemini|Llama|Sonnet|Opus|Python|Windows|Industry|Web"
)
LINE_START = r"(?m:^)[ \t>•-]{0,40}"
NOT_NUMBERS = {
    "address": r"(?i:https?://|www\.|doi:|10\.\d{4,9}/(?=[a-z]))[^\s)\]>]+",
    "reference": rf"(?:\b(?:{PARTS}|{NAMES}){SPACE}|\b(?:p|[Ff]ig|[Ee]q|[Ss]ec|[Cc]h|No|[Vv]ol)\."
    rf"{SPACE}?|§{SPACE}?|\#)\(?{LABEL}",
    "references": rf"(?:\b(?:{PARTS})s{SPACE}|\b(?:pp|Figs|Eqs)\.{SPACE}?){LABEL}"
    rf"(?:(?:,?\ and\ |\ to\ |,\ |[-–]){LABEL})*",
    "period": rf"\b(?:Year|Month|Week|Day|Quarter){SPACE}\d\d?{ENDS}",
    "list item": rf"{LINE_START}(?:\#+\ )?(?:\d{{1,3}}(?:\.\d\d?)*[.)]|\(\d\d?\))(?=[ \t]+\S)",
    "heading": rf"{LINE_START}(?:\#+\ \d\d?\.\d\d?{ENDS}|\d\d?\.\d\d?{ENDS}"
    r"(?=[ \t](?!USD|EUR|GBP)(?:[A-Z][a-z]|[A-Z]{2}[^\n.]{0,80}(?m:$)|[A-Z]{2,9}:)))",
    "citation": r"\[(?:\^?\d{1,3}|\d\d?(?:\ ?[-–,;]\ ?\d\d?)+)\]",
    "date": rf"\d{{4}}[-/]\d\d?[-/]{DAY}(?!\d)|{DAY}/{DAY}/\d{{2,4}}\b|{DAY}-{DAY}-\d{{4}}\b"
    rf"|{DAY}-{MONTH}(?:-\d{{2,4}}\b)?|{DAY}(?:[-–]{DAY})?\ {MONTH}"
    rf"|\b{MONTH}\.?[ -]{DAY}(?:[-–]{DAY})?{ENDS}|(?:FY\ ?)?(?:19|20)\d\d[-–/][0-3]\d{ENDS}",
    "time": r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?\b",
    "version": r"(?![1-9]\d{0,2}(?:\.\d{3}){2,3}(?!\.?\d))\d++(?:\.\d++){2,}",
    "ordinal or decade": r"\d++(?:(?<=0)s|st|nd|rd|th)\b",
    "name": rf"40[13]\(?[kb]\b|\d++[^\W\d_]++\d(?<!\d[eEx]\d)\w*|[^\W\d]++-\d++(?:\.\d++)*+{ENDS}",
}
TOKEN = re.compile(
    # After such words, brackets hold a list of values and not a citation.
    r"(?:[=:(\[]|\b(?:is|are|was|were|of))\ ?\[(?=\d+,)|"
    + "|".join(NOT_NUMBERS.values())
    + rf"|(?P<number>{NUMBER})"
    # Digits that follow a word's letters are part of a name, but for those of 12x45.
    + r"|(?<=\d)x(?=\d)|[A-Za-z_À-ÖØ-öø-ɏͰ-ӿ]\w*+(?:(?<=\d)[.,]\d++)*+",
    re.VERBOSE,
)
LINE_WITH_DIGIT = re.compile(r"^[^\d\n]*+\d.*(?:\n(?=[mbt][a-z]{6,7}\b).*)?", re.MULTILINE)
RANGE = re.compile(rf"{SPACE}*(?:[-–—−‑~]|--|to|or){SPACE}*")
LIST = re.compile(r",\ |,?\ (?:and|or)\ |/")


class Number(NamedTuple):
    """`face_amount` is the value before a scale word, where that would count by itself."""

    start_char: int
    written: str
    amount: Decimal
    face_amount: Decimal | None
    is_percent: bool
    is_scaled: bool


@dataclass
class _Figure:
    start: int
    end: int
    face: Decimal
    is_plain: bool  # digits alone
    is_money: bool
    is_percent: bool
    power: int

    @property
    def has_unit(self) -> bool:
        return self.is_percent or self.power > 0

    def is_bare(self, values: range) -> bool:
        marked = self.has_unit or self.is_money
        return self.is_plain and not marked and values.start <= self.face < values.stop


def numbers_in(text: str) -> list[Number]:
    page = Page(text)
    figures = list(_figures(page.text))
    _share_units(figures, page.text)
    found = []
    for figure in figures:
        amount = figure.face.scaleb(figure.power)
        if (
            figure.is_bare(SMALL)
            or figure.is_bare(YEARS)
            or amount >= LARGEST
            or 0 < amount < FINEST
        ):
            continue
        start, end = page.source(figure.start, figure.end)
        has_face = figure.power and not (figure.is_plain and figure.face < LEAST_FACE)
        face = _stored(figure.face) if has_face else None
        found.append(
            Number(
                start, text[start:end], _stored(amount), face, figure.is_percent, figure.power > 0
            )
        )
    return found


def _stored(value: Decimal) -> Decimal:
    """With the column's twelve places. DuckDB 1.4 misreads a Decimal such as 2.31E+6."""
    return value.quantize(FINEST, context=Context(prec=39))


def _figures(page: str) -> Iterator[_Figure]:
    for line in LINE_WITH_DIGIT.finditer(page):
        for token in TOKEN.finditer(page, *line.span()):
            if token["number"]:
                yield _figure(token)


def _figure(token: re.Match[str]) -> _Figure:
    written = token["point"] or token["comma"].replace(".", "").replace(",", ".")
    power = token["e"] or token["power"] or token["raised"] or "0"
    power = unicodedata.normalize("NFKC", power).replace("−", "-")
    return _Figure(
        *token.span(),
        face=Decimal(re.sub(r"[^\d.]", "", written) + f"e{power}"),
        is_plain=(token["point"] or "").isdecimal() and power == "0",
        is_money=bool(token["currency"] or token["currency_after"]),
        is_percent=bool(token["percent"]),
        power=POWERS.get((token["scale"] or "").strip().lstrip("-").lower(), 0),
    )


def _share_units(figures: list[_Figure], page: str) -> None:
    """In "$2-3 million" and "8, 10 or 12%", a sign that is written once holds for all."""
    in_list = False
    for first, second in reversed(list(pairwise(figures))):
        between = page[first.end : second.start]
        opening = page[max(first.start - 8, 0) : first.start].lower()
        is_range = bool(RANGE.fullmatch(between)) or (opening, between) == ("between ", " and ")
        # "45 and 12%" is two things, and "40, 45 and 50%" a list.
        is_item = bool(LIST.fullmatch(between)) and (
            (in_list and between == ", ")
            or (between != ", " and opening[-3:-2].isdigit() and opening.endswith(", "))
        )
        if is_range and first.is_money and not second.is_percent and second.face > first.face:
            second.is_money = True
        in_list = (is_range or is_item) and _takes_unit(first, second)
        if in_list:
            first.is_percent, first.power = second.is_percent, second.power


def _takes_unit(first: _Figure, second: _Figure) -> bool:
    if first.has_unit or not second.has_unit or first.is_bare(YEARS):
        return False
    if second.is_percent and (first.is_money or (first.face == 1 and second.face > 10)):
        return False  # (1 - 21%) is a subtraction
    return first.face <= 10 * second.face  # "900 to 1.2 million" starts at 900
