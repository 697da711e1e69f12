"""Split `y ~ a * b + (1 + a | group)` into parts that formulaic can read."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser.types import Factor

from atwork.formulas.grammar import QUOTED, Expression, FormulaError, check_size, check_text

EXAMPLE = "y ~ a + b + (1 + a | participant)"


@dataclass(frozen=True)
class RandomPart:
    """Its groups are the combinations of the columns in `by`."""

    effects: SimpleFormula
    by: tuple[str, ...]

    @property
    def name(self) -> str:
        return ":".join(self.by)

    @property
    def columns(self) -> list[str]:
        """Those that have a slope."""
        return _columns(self.effects)


@dataclass(frozen=True)
class ModelFormula:
    text: str
    outcome: Factor
    fixed: SimpleFormula
    random: tuple[RandomPart, ...]

    @cached_property
    def predictors(self) -> list[str]:
        """The columns that the fixed and random terms read, in order of first use."""
        sides = [self.fixed, *(part.effects for part in self.random)]
        return list(dict.fromkeys(name for side in sides for name in _columns(side)))

    @property
    def outcome_columns(self) -> list[str]:
        return columns_of(self.outcome)

    @property
    def group_columns(self) -> list[str]:
        return [name for part in self.random for name in part.by]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(self.outcome_columns + self.predictors + self.group_columns))

    def nested_in(self, other: ModelFormula) -> bool:
        """Whether the other model has all of this one's terms, and more."""
        return self.outcome == other.outcome and self._terms() < other._terms()

    def _terms(self) -> set[tuple[frozenset[str], frozenset[str]]]:
        return {
            (frozenset(part.by), frozenset(factor.expr for factor in term.factors))
            for part in (RandomPart(self.fixed, ()), *self.random)
            for term in part.effects
        }


@lru_cache
def parse(text: str) -> ModelFormula:
    check_text(text)
    sides = _split(text, "~")
    if len(sides) != 2 or not all(sides):
        raise FormulaError(f"The formula needs an outcome, one ~ and terms, as in {EXAMPLE}.")
    outcome = [factor for term in _read(f"0 + {sides[0]}") for factor in term.factors]
    if len(outcome) != 1:
        raise FormulaError(f"The formula needs one outcome before the ~, not {sides[0]}.")
    terms = _split(sides[1], "+")
    random = tuple(part for term in filter(_is_random, terms) for part in _random_parts(term))
    # Every model has a constant, or cutpoints in its place.
    fixed = _read(" + ".join([*(term for term in terms if not _is_random(term)), "1"]))
    return ModelFormula(text, outcome[0], fixed, random)


def without_random_parts(text: str) -> str:
    outcome, terms = _split(text, "~")
    fixed = [term for term in _split(terms, "+") if not _is_random(term)]
    return f"{outcome} ~ {' + '.join(fixed) or 1}"


def require_columns(wanted: Sequence[str], present: Sequence[str]) -> None:
    for name in wanted:
        if name not in present:
            close = difflib.get_close_matches(name.lower(), map(str, present), n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise FormulaError(f"There is no column named {name}.{hint}")


def columns_of(factor: Factor) -> list[str]:
    """The columns that a factor reads. formulaic's own list misses the x of center(x)."""
    return Expression(factor).columns


def _columns(formula: SimpleFormula) -> list[str]:
    return [name for term in formula for factor in term.factors for name in columns_of(factor)]


def _is_random(term: str) -> bool:
    return term.startswith("(") and term.endswith(")") and len(_split(term[1:-1], "|")) > 1


def _random_parts(term: str) -> list[RandomPart]:
    """As in R, (1 | a/b) is (1 | a) + (1 | a:b)."""
    effects, *groups = _split(term[1:-1], "|")
    levels = [_split(level, ":") for level in _split(groups[0], "/")]
    names = [name for level in levels for name in level]
    if len(groups) != 1 or not all(re.fullmatch(r"[\w.]+|`[^`]+`", name) for name in names):
        raise FormulaError(f"{term} must have one | and then a grouping, such as a, a:b or a/b.")
    random = _read(effects)
    if len(random) == 0:
        raise FormulaError(f"{term} has no random effect.")
    return [
        RandomPart(random, tuple(dict.fromkeys(name.strip("`") for name in by)))
        for by in accumulate(levels)
    ]


def _read(text: str) -> SimpleFormula:
    try:
        check_size(text)
        formula = Formula(text)
        if isinstance(formula, SimpleFormula):
            _columns(formula)
    except FormulaError:
        raise
    except (FormulaicError, SyntaxError, ValueError, LookupError, RecursionError) as error:
        raise FormulaError(f"The formula cannot be read: {str(error).splitlines()[0]}") from None
    if not isinstance(formula, SimpleFormula):
        raise FormulaError(f"A random part needs its own brackets, as in {EXAMPLE}.")
    return formula


def _split(text: str, separator: str) -> list[str]:
    """Split where the separator is outside all brackets and quotes."""
    parts, depth, start = [], 0, 0
    for at, character in enumerate(QUOTED.sub(lambda match: "_" * len(match[0]), text)):
        depth += (character in "([{") - (character in ")]}")
        if character == separator and depth == 0:
            parts.append(text[start:at].strip())
            start = at + 1
    if depth:
        raise FormulaError("The formula's brackets do not match.")
    return [*parts, text[start:].strip()]
