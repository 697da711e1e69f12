"""What a fitted model lets the summary say, always by t."""

from typing import Any

import numpy as np
import pandas as pd
from formulaic.parser.types import Term

from atwork.formulas.parsing import columns_of
from atwork.mixed.design import Design
from atwork.mixed.result import Result
from atwork.regressions.levels import source_of

IDS = ("participant_id", "subtask_id")
BY_T = {"ci_low_t": "ci_low", "ci_high_t": "ci_high", "p_value_t": "p_value", "df": "df"}


def claims(result: Result, contrasts: pd.DataFrame, only: str | None) -> list[dict[str, Any]]:
    """A factor's claims are its pairs of levels, with Holm's p. Any other term's is its own."""
    terms, spec, found = result.terms(), result.design.specs[0], []
    predictors = result.design.formula.predictors
    for term, places in list(spec.term_indices.items())[1:]:
        variables = _variables(term)
        if not (variables == [only] if only else _is_of_interest(variables, predictors)):
            continue
        pairs = contrasts[contrasts["variable"].isin(variables * (len(variables) == 1))]
        # A term such as I(arm != 'none') pools levels, and so is one comparison.
        if pairs["level"].nunique() == len(places):
            found += [_of_pair(pair) for pair in pairs.to_dict("records")]
        elif _stands_alone(term, result.design):
            kind = "slope" if len(term.factors) == 1 else "interaction"
            for name in (result.fixed_names[place - 1] for place in places):
                row = terms.loc[name]
                found.append(
                    {"term": name, "kind": kind, "variable": str(term), "estimate": row["estimate"]}
                    | {ours: row[theirs] for theirs, ours in BY_T.items()}
                )
    unique = {claim["term"]: claim for claim in found if not np.isnan(claim["p_value"])}
    return [claim | {"place": place} for place, claim in enumerate(unique.values(), 1)]


def _variables(term: Term) -> list[str]:
    return list(dict.fromkeys(name for part in term.factors for name in columns_of(part)))


def _stands_alone(term: Term, design: Design) -> bool:
    """Whether a coefficient means what its claim would say.

    One piece of a curve does not, as in bs(x) or x + I(x**2). Nor does a:b without both a and b:
    it then holds the slopes themselves, and not their differences.
    """
    places = design.specs[0].term_indices
    if len(term.factors) > 1:
        present = {frozenset(other.factors) for other in places}
        return all(frozenset(term.factors) - {part} in present for part in term.factors)
    variables = _variables(term)
    pieces = [one for one in places if len(one.factors) == 1 and _variables(one) == variables]
    is_curve = len(pieces) > 1 and len(variables) == 1 and not design.levels(variables[0])
    return len(places[term]) == 1 and not is_curve


def _is_of_interest(variables: list[str], predictors: list[str]) -> bool:
    """Beside other terms, ids, the task and a predictor's own mean only hold groups apart."""
    is_own_mean = any(
        name != source_of(name) and source_of(name) in predictors for name in variables
    )
    is_block = variables == ["task"] and predictors != ["task"]
    return not (is_own_mean or is_block or {*variables} & {*IDS})


def _of_pair(pair: dict[Any, Any]) -> dict[str, Any]:
    name = f"{pair['variable']}[{pair['level']} - {pair['base_level']}]"
    term = pair["term"] if isinstance(pair["term"], str) else name
    return pair | {"term": term, "kind": "contrast", "p_value": pair["p_holm"]}
