"""Each factor's marginal means, and the differences between them, in the manner of emmeans."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from atwork.formulas.parsing import columns_of
from atwork.mixed.result import Result
from atwork.mixed.sample import Array

MAX_LEVELS = 50


def marginal_means(result: Result, alpha: float = 0.05) -> pd.DataFrame:
    """The mean at each level of each factor or 0/1 column, with unadjusted t intervals.

    Other factors' levels weigh equally, and a number is held at its mean. The scale is the
    outcome's if it is continuous, and otherwise log odds, less the mean of the cutpoints.

    Args:
        result: A fit that converged.
        alpha: One less the intervals' level.

    Returns:
        A row per `variable` and `level`, with `estimate`, `std_error`, `df` and the interval.
    """
    tables = [
        result.estimate.tests(weights).table(alpha).assign(variable=variable, level=_kept(levels))
        for variable, levels, weights in level_weights(result)
    ]
    return _joined(tables, ["variable", "level"])


def contrasts(result: Result, alpha: float = 0.05) -> pd.DataFrame:
    """Each pair of a factor's marginal means: the later level less the earlier, by t.

    Args:
        result: A fit that converged.
        alpha: One less the level of the intervals, which are unadjusted.

    Returns:
        A row per `variable`, `level` and `base_level`. `p_holm` is corrected over the factor's
        pairs. `effect_size` is the odds ratio or, for a continuous outcome, the difference in
        standard deviations of a row about its fitted mean, random effects included. `term` names
        the coefficient that the contrast equals, if one does.
    """
    tables, parameters, z = [], result.estimate.parameters, result.sample.z
    spread = np.sqrt(((z @ parameters.covariance) * z).sum(axis=1).mean() + parameters.noise**2)
    for variable, levels, weights in level_weights(result):
        bases, others = map(list, zip(*combinations(range(len(levels)), 2), strict=True))
        differences = weights[others] - weights[bases]
        differences[np.abs(differences) <= 1e-12 * np.abs(weights).max(axis=0)] = 0
        tests = result.estimate.tests(differences)
        with np.errstate(over="ignore"):
            size = (
                tests.estimate / spread if result.family == "continuous" else np.exp(tests.estimate)
            )
        is_one = (np.count_nonzero(differences, axis=1) == 1) & np.isclose(
            differences.sum(axis=1), 1
        )
        table = tests.table(alpha).assign(
            variable=variable,
            level=_kept(levels)[others].array,
            base_level=_kept(levels)[bases].array,
            p_value=tests.p_value,
            p_holm=holm(tests.p_value),
            effect_size=size,
            term=np.where(is_one, result.params.index[differences.argmax(axis=1)], None),
        )
        tables.append(table)
    return _joined(tables, ["variable", "level", "base_level"])


def holm(p_values: Array) -> Array:
    """One that is NaN stays so, and is not counted."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    factors = np.isfinite(p_values).sum() - np.arange(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * factors).clip(max=1)
    return adjusted


def level_weights(result: Result) -> Iterator[tuple[str, list[Any], Array]]:
    """Each column is averaged over its own term's levels, as a grid of all could be vast."""
    design, spec = result.design, result.design.specs[0]
    terms = [
        (list(dict.fromkeys(name for part in term.factors for name in columns_of(part))), places)
        for term, places in list(spec.term_indices.items())[1:]
    ]
    variables = dict.fromkeys(name for names, _ in terms for name in names)
    levels = {name: found for name in variables if (found := design.levels(name))}
    if not levels:
        return
    held = {name: design.data[name].iloc[0] for name in design.formula.predictors}
    held |= {name: design.data[name].mean() for name in variables if name not in levels}
    cells = [
        (number, held | dict(zip(factors, values, strict=True)))
        for number, (names, _) in enumerate(terms)
        for factors in [[name for name in names if name in levels]]
        for values in product(*(levels[name] for name in factors))
    ]
    grid = pd.DataFrame([row for _, row in cells]).astype(design.data[list(levels)].dtypes)
    owner, x = np.array([number for number, _ in cells]), design.matrices(grid)[0]
    constant = -result.estimate.scaling.cut_sign / result.sample.n_cuts
    for variable, own in levels.items():
        if len(own) <= MAX_LEVELS:
            weights = np.full((len(own), result.estimate.scaling.n_fixed), constant)
            is_level = [(grid[variable] == level).to_numpy() for level in own]
            for (number, (names, places)), row in product(enumerate(terms), range(len(own))):
                chosen, columns = owner == number, np.array(places) - 1
                chosen &= is_level[row] if variable in names else True
                weights[row, columns] = x[np.ix_(chosen, columns)].mean(axis=0)
            yield variable, own, weights


def _kept(levels: list[Any]) -> pd.Series:
    return pd.Series(levels, dtype=object)  # 1, not 1.0


def _joined(tables: list[pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=keys)
    return table[[*keys, *table.columns.drop(keys)]]
