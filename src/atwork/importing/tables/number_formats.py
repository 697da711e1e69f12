"""Show a number as Excel does under a format code (ECMA-376, part 1, 18.8.31)."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|E[+-]0+|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[([<>=]+)(-?\d+\.?\d*)\]")
COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
DIGITS = ("0", "#", "?")
WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def display(value: float, code: str) -> str:
    number = Decimal(f"{value:.15g}")  # Excel keeps 15 digits, so 1.005 rounds up
    tokens, signed = _section(number, _sections(code))
    places = [index for index, token in enumerate(tokens) if token in DIGITS]
    if places and "/" in tokens[places[0] : places[-1] + 2]:
        return _general(number)  # a fraction's parts would be taken for two numbers
    shown = _digits(abs(number), tokens, places) if places else _literals(tokens, abs(number))
    negative = signed and number < 0 and re.search("[1-9]", shown)
    return ("-" if negative else "") + " ".join(shown.split())


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [section for section in sections[:3] if "@" not in section] or [["General"]]


def _section(number: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """Choose the section for a number, and say whether a minus sign must be added."""
    conditions = [CONDITION.search("".join(section)) for section in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if not test or COMPARE.get(test[1], operator.eq)(number, Decimal(test[2])):
                return section, "-" not in section and "(" not in section
        return ["General"], True
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _digits(number: Decimal, tokens: list[str], places: list[int]) -> str:
    first = places[0] - (places[0] > 0 and tokens[places[0] - 1] == ".")
    last = places[-1] + 1
    while tokens[last : last + 1] == [","]:
        last += 1
    body, after = tokens[first:last], tokens[last:]
    pattern = "".join(token for token in body if token in (*DIGITS, ",", "."))
    whole, _, fraction = pattern.partition(".")
    thousands = len(whole) - len(whole.rstrip(",")) + fraction.count(",")
    whole, fraction = whole.rstrip(","), fraction.replace(",", "")
    number = number.scaleb(2 * tokens.count("%") - 3 * thousands)
    exponent = ""
    if after and re.fullmatch(r"E[+-]0+", after[0], re.IGNORECASE):
        step = max(len(whole), 1)
        power = number.adjusted() // step * step if number else 0
        number, exponent = number.scaleb(-power), f"E{power:+0{len(after[0]) - 1}d}"
        after = after[1:]
    rounded = WIDE.quantize(number, Decimal(1).scaleb(-len(fraction)))
    integer, _, decimals = format(rounded, ",f" if "," in whole else "f").partition(".")
    integer = integer.lstrip("0").zfill(whole.count("0"))
    decimals = decimals.rstrip("0").ljust(fraction.rfind("0") + 1, "0")
    if "." not in body and "," not in body:
        integer = _spread(integer, body)
    shown = integer + ("." + decimals if decimals else "") + exponent
    return _literals(tokens[:first], number) + shown + _literals(after, number)


def _spread(digits: str, body: list[str]) -> str:
    """Fill a pattern such as 000-000 from the right."""
    rest, parts = list(digits), []
    for token in reversed(body):
        parts.append(_literal(token) if token not in DIGITS else rest.pop() if rest else "")
    return "".join(rest + parts[::-1])


def _literals(tokens: list[str], number: Decimal) -> str:
    return "".join(
        _general(number) if token.lower() == "general" else _literal(token) for token in tokens
    )


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")  # colours and padding show nothing


def _general(number: Decimal) -> str:
    """A cell of the usual width has room for ten digits."""
    decimals = max(0, 9 - max(number.adjusted(), 0))
    rounded = WIDE.quantize(number, Decimal(1).scaleb(-decimals)) or number
    return format(rounded.normalize(), "f")
