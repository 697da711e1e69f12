"""Turn a formula and a data frame into arrays, counting each row that is left out."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from formulaic import ModelSpec, SimpleFormula
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.parser.types import Term

from atwork.formulas.grammar import Expression, FormulaError
from atwork.formulas.parsing import ModelFormula, RandomPart, columns_of, require_columns
from atwork.mixed.sample import Array, Family, Grouping, Sample

type Frame = pl.DataFrame | pd.DataFrame
MAX_EFFECTS = 12  # of all the random parts together


@dataclass(frozen=True)
class Design:
    """`data` holds the rows used, indexed by their position in the frame that was given."""

    formula: ModelFormula
    data: pd.DataFrame
    dropped: dict[str, int]
    sample: Sample
    specs: tuple[ModelSpec, ...]  # of the fixed terms, then of each random part

    def matrices(self, data: pd.DataFrame) -> tuple[Array, Array]:
        """The fixed and random columns of other rows, coded as the fitted rows were."""
        x, *parts = (_evaluate(spec, data)[0] for spec in self.specs)
        return x[:, 1:], np.column_stack([x[:, :0], *parts])

    def levels(self, variable: str) -> list[Any] | None:
        """The values of a factor or a 0/1 column, and None for any other number."""
        column = self.data[variable]
        factors = [factor for spec in self.specs for factor in spec.factor_contrasts]
        categorical = any(columns_of(factor) == [variable] for factor in factors)
        if categorical or column.dtype.kind not in "if" or column.isin([0, 1]).all():
            levels = column.drop_duplicates().sort_values().tolist()
            return [int(v) if isinstance(v, float) and v.is_integer() else v for v in levels]
        return None


def build(
    formula: ModelFormula, frame: Frame, family: Family, cluster: str | None, always: bool = False
) -> Design:
    """A row with several gaps is counted once, under the first in the formula's order."""
    data, dropped = complete_rows(frame, [*formula.columns, *([cluster] if cluster else [])])
    sides, rebuilt = [formula.fixed, *(part.effects for part in formula.random)], False
    while len(data):
        outcome, categories = _outcome(formula, data, family)
        matrices, specs = zip(*(_evaluate(side, data) for side in sides), strict=True)
        names = [formula.outcome.expr, *(name for spec in specs for name in spec.column_names)]
        gaps = ~np.isfinite(np.column_stack([outcome, *matrices]))
        if not gaps.any():
            break
        if rebuilt:
            name = names[gaps.any(axis=0).argmax()]
            raise FormulaError(f"{name} leaves gaps that depend on other rows: make it a column.")
        data = data[_tally(gaps, [f"{name} is not finite" for name in names], dropped)]
        data, rebuilt = data.apply(_without_unused_levels), True
    else:
        none, empty = np.zeros(0, int), np.zeros((0, 0))
        nobody = Grouping.of("", none)
        return Design(
            formula, data, dropped, Sample(family, none, empty, empty, [], (), nobody), ()
        )

    (x, fixed_names), *random = map(_with_single_levels, matrices, specs, strict=True)
    parts = tuple(
        Grouping.of(part.name, group_labels(part, data), _lower_intercept(part, names))
        for part, (_, names) in zip(formula.random, random, strict=True)
    )
    z = np.column_stack([x[:, :0], *(columns for columns, _ in random)])
    if z.shape[1] > MAX_EFFECTS:
        raise FormulaError(
            f"The random parts have {z.shape[1]} effects; the limit is {MAX_EFFECTS}."
        )
    if cluster:
        people = Grouping.of(cluster, data[cluster].to_numpy())
    else:
        people = parts[0] if parts else Grouping.of("row", data.index.to_numpy())
    is_modelled = any(part.is_like(people) and "intercept" in part.effects for part in parts)
    is_clustered = bool(cluster) and len(people) < len(data) and (always or not is_modelled)
    sample = Sample(family, outcome, x[:, 1:], z, fixed_names[1:], parts, people, is_clustered)
    if family != "continuous":
        used, y = np.unique(outcome, return_inverse=True)
        sample = sample.with_categories(y, _plain(used) if categories is None else categories)
    if clash := [name for name in sample.fixed_names if sample.kinds[name] != "fixed"]:
        raise FormulaError(f"{clash[0]} is the name of a cutpoint or constant: rename that column.")
    return Design(formula, data, dropped, sample, specs)


def group_labels(part: RandomPart, data: pd.DataFrame) -> Array:
    if len(part.by) == 1:
        return data[part.by[0]].to_numpy()
    first, *others = (data[name].astype(str).str.replace(":", "\\:") for name in part.by)
    return first.str.cat(others, sep=":").to_numpy()


def _lower_intercept(part: RandomPart, names: list[str]) -> tuple[str, ...]:
    return ("intercept", *names[1:]) if "1" in map(str, part.effects) else tuple(names)


def complete_rows(frame: Frame, columns: list[str]) -> tuple[pd.DataFrame, dict[str, int]]:
    columns = list(dict.fromkeys(columns))
    require_columns(columns, list(frame.columns))
    if isinstance(frame, pl.DataFrame):
        # A Polars categorical lists its levels in row order, which must not choose the base.
        data = frame.select(columns).cast({pl.Categorical: pl.String}).to_pandas()
        data = data.reindex(range(len(frame)))
        for name in (name for name in columns if frame[name].dtype == pl.Enum):
            data[name] = data[name].cat.as_ordered()  # which Polars 1 does not pass on
    else:
        data = frame[columns].reset_index(drop=True)
    dropped: dict[str, int] = {}
    gaps = data.isna().to_numpy(bool)
    data = _kept(data, _tally(gaps, [f"{name} is null" for name in columns], dropped))
    typed = {name: _as_numbers(data[name]) for name in columns}
    numbers = [name for name in columns if typed[name].dtype.kind == "f"]
    gaps = ~np.isfinite([typed[name] for name in numbers]).reshape(len(numbers), len(data)).T
    kept = _tally(gaps, [f"{name} is not finite" for name in numbers], dropped)
    used = {name: _without_unused_levels(_kept(column, kept)) for name, column in typed.items()}
    return pd.DataFrame(used, index=data.index[kept]), dropped


def _kept(rows: Any, is_kept: Array) -> Any:
    return rows if is_kept.all() else rows[is_kept]


def _tally(gaps: Array, causes: list[str], dropped: dict[str, int]) -> Array:
    kept = np.ones(len(gaps), bool)
    for cause, gap in zip(causes, gaps.T, strict=True):
        if count := int((gap & kept).sum()):
            dropped[cause] = dropped.get(cause, 0) + count
        kept &= ~gap
    return kept


def _as_numbers(column: pd.Series) -> pd.Series:
    """Booleans become 0 and 1, and narrow integers are widened so that a sum cannot wrap."""
    kind = pd.api.types.infer_dtype(column)
    if kind in ("boolean", "integer"):
        return column.astype(np.int64)
    if kind in ("floating", "decimal", "mixed-integer-float"):
        return column.astype(float)
    return column.astype(object) if kind == "string" else column


def _without_unused_levels(column: pd.Series) -> pd.Series:
    return column.cat.remove_unused_categories() if column.dtype == "category" else column


def _outcome(
    formula: ModelFormula, data: pd.DataFrame, family: Family
) -> tuple[Array, Array | None]:
    """The outcome as numbers in its order, and its labels if it has any."""
    name = formula.outcome.expr
    if name in data and data[name].dtype == "category":
        levels = data[name].cat
        if levels.ordered and family != "continuous":
            return levels.codes.to_numpy(float), levels.categories.to_numpy()
        data = data.assign(**{name: np.asarray(data[name])})
    if name in data and data[name].dtype.kind in "if":
        return data[name].to_numpy(float), None
    values, spec = _evaluate(SimpleFormula([Term([formula.outcome])]), data)
    if spec.factor_contrasts or values.shape[1] != 1:
        raise FormulaError(
            f"The outcome {name} has no order. Give numbers, or a condition such as "
            f"I({name} == 'yes'); an ordinal model also takes a Polars Enum or an ordered "
            "pandas categorical."
        )
    return values[:, 0], None


def _plain(values: Array) -> Array:
    return values.astype(int) if (values == np.round(values)).all() else values


def _with_single_levels(matrix: Array, spec: ModelSpec) -> tuple[Array, list[str]]:
    """formulaic gives a one-level factor no column; a constant one gets it reported."""
    lost = [str(term) for term, columns in spec.term_indices.items() if not columns]
    padded = np.column_stack([matrix, np.zeros((len(matrix), len(lost)))])
    return padded, [*spec.column_names, *lost]


def _evaluate(terms: SimpleFormula | ModelSpec, data: pd.DataFrame) -> tuple[Array, ModelSpec]:
    spec = ModelSpec.from_spec(terms, output="numpy", na_action="ignore")
    factors = [factor for term in spec.formula for factor in term.factors]
    if computed := [one for one in factors if one.eval_method == one.EvalMethod.PYTHON]:
        texts = [name for name in data if data[name].dtype.kind not in "if"]
        multiplied = [name for factor in computed for name in Expression(factor, texts).multiplied]
        # The powers of an integer column would wrap round without a word.
        data = data.astype(dict.fromkeys(multiplied, float))
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings():
            # formulaic would otherwise code an unknown level as the base level.
            warnings.simplefilter("error", DataMismatchWarning)
            matrix = spec.get_model_matrix(data, context={})
            values = np.asarray(matrix, dtype=float).reshape(len(data), -1)
    except (FormulaicError, DataMismatchWarning, TypeError, ValueError, OverflowError) as error:
        raise FormulaError(f"The formula cannot be applied: {str(error).splitlines()[0]}") from None
    return values, matrix.model_spec
