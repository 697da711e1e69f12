"""Split `y ~ a * b + (1 + a | group)` into parts that formulaic can read."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser.types import Factor

from atwork.formulas.grammar import QUOTED, Expression, FormulaError, check_size, check_text

EXAMPLE = "y ~ a + b + (1 + a | participant)"


@dataclass(frozen=True)
class ModelFormula:
    text: str
    outcome: Factor
    fixed: SimpleFormula
    random: SimpleFormula
    group: str | None

    @cached_property
    def predictors(self) -> list[str]:
        """The columns that the fixed and random terms read, in order of first use."""
        return list(dict.fromkeys(_columns(self.fixed) + _columns(self.random)))

    @property
    def columns(self) -> list[str]:
        group = [self.group] if self.group else []
        return list(dict.fromkeys([*columns_of(self.outcome), *self.predictors, *group]))

    def nested_in(self, other: "ModelFormula") -> bool:
        """Whether the other model has all of this one's terms, and more."""
        return (
            self.outcome == other.outcome
            and self.group in (None, other.group)
            and self._terms() < other._terms()
        )

    def _terms(self) -> set[tuple[str, frozenset[str]]]:
        return {
            (kind, frozenset(factor.expr for factor in term.factors))
            for kind, part in (("fixed", self.fixed), ("random", self.random))
            for term in part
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
    grouped = [term for term in terms if _is_random(term)]
    if len(grouped) > 1:
        raise FormulaError(f"The formula may have one random part only, as in {EXAMPLE}.")
    random, group = _random_part(grouped[0]) if grouped else (_read("0"), None)
    # The cutpoints stand in for a constant, so contrasts are always coded as if there were one.
    fixed = _read(" + ".join([*(term for term in terms if term not in grouped), "1"]))
    return ModelFormula(text, outcome[0], fixed, random, group)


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


def _random_part(term: str) -> tuple[SimpleFormula, str]:
    effects, *groups = _split(term[1:-1], "|")
    if len(groups) != 1 or not re.fullmatch(r"[\w.]+|`[^`]+`", groups[0]):
        raise FormulaError(f"{term} must have one | and then one grouping column, as in {EXAMPLE}.")
    random = _read(effects)
    if len(random) == 0:
        raise FormulaError(f"{term} has no random effect.")
    return random, groups[0].strip("`")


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
