"""Turn a formula and a data frame into arrays, counting each row that is left out."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import polars as pl
from formulaic import ModelSpec, SimpleFormula
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.parser.types import Term
from numpy.typing import NDArray

from atwork.formulas.grammar import Expression, FormulaError
from atwork.formulas.parsing import ModelFormula, require_columns
from atwork.formulas.results import Frame

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Sample:
    """Complete rows. `y` and `group` index `categories` and `groups`, all of which occur."""

    y: Array
    x: Array
    z: Array
    group: Array
    categories: Array
    groups: Array
    fixed_names: list[str]
    random_names: list[str]

    def take(self, rows: Array) -> "Sample":
        taken = replace(self, x=self.x[rows], z=self.z[rows])
        return taken.with_outcome(self.y[rows]).with_groups(self.groups[self.group[rows]])

    def with_outcome(self, codes: Array) -> "Sample":
        used, y = np.unique(codes, return_inverse=True)
        return replace(self, y=y, categories=self.categories[used])

    def with_groups(self, labels: Array) -> "Sample":
        group, groups = pd.factorize(labels, sort=True)
        return replace(self, group=group, groups=np.asarray(groups))

    def group_rows(self) -> list[Array]:
        order = np.argsort(self.group, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.group))[:-1])

    @property
    def covariance_entries(self) -> list[tuple[int, int]]:
        """Where each reported parameter lies in the covariance matrix: variances come first."""
        size = len(self.random_names)
        return [(i, i) for i in range(size)] + [(j, i) for i in range(size) for j in range(i)]

    @property
    def kinds(self) -> dict[str, str]:
        """Every parameter's name and kind, in the order of the estimates."""
        kinds = dict.fromkeys(self.fixed_names, "fixed")
        kinds |= {f"cut{k}": "cutpoint" for k in range(1, len(self.categories))}
        for i, j in self.covariance_entries:
            first, second = self.random_names[i], self.random_names[j]
            kinds |= (
                {f"var({first})": "variance"}
                if i == j
                else {f"cov({first},{second})": "covariance"}
            )
        return kinds


@dataclass(frozen=True)
class Design:
    """`data` holds the rows used, indexed by their position in the frame that was given."""

    formula: ModelFormula
    data: pd.DataFrame
    dropped: dict[str, int]
    sample: Sample
    specs: tuple[ModelSpec, ...]

    def matrices(self, data: pd.DataFrame) -> tuple[Array, Array]:
        """The fixed and random columns of other rows, coded as the fitted rows were."""
        x, z = (_evaluate(spec, data)[0] for spec in self.specs)
        return x[:, 1:], z


def build(formula: ModelFormula, frame: Frame) -> Design:
    """A row with several gaps is counted once, under the first in the formula's order."""
    data, dropped = complete_rows(frame, formula.columns)
    rebuilt = False
    while len(data):
        data = data.apply(_without_unused_levels)
        outcome, categories = _outcome(formula, data)
        x, fixed = _evaluate(formula.fixed, data)
        z, random = _evaluate(formula.random, data)
        names = [formula.outcome.expr, *fixed.column_names, *random.column_names]
        gaps = ~np.isfinite(np.column_stack([outcome, x, z]))
        if not gaps.any():
            break
        if rebuilt:
            name = names[gaps.any(axis=0).argmax()]
            raise FormulaError(f"{name} leaves gaps that depend on other rows: make it a column.")
        data = data[_tally(gaps, [f"{name} is not finite" for name in names], dropped)]
        rebuilt = True
    else:
        none, empty = np.zeros(0, int), np.zeros((0, 0))
        return Design(
            formula, data, dropped, Sample(none, empty, empty, none, none, none, [], []), ()
        )

    fixed_names, random_names = list(fixed.column_names[1:]), list(random.column_names)
    if "1" in map(str, formula.random):
        random_names[0] = "intercept"
    x, fixed_names = _with_single_levels(x[:, 1:], fixed_names, fixed)
    z, random_names = _with_single_levels(z, random_names, random)
    if len(random_names) > 2:
        raise FormulaError(
            f"The random part has {len(random_names)} effects ({', '.join(random_names)}); "
            "at most two can be fitted, such as an intercept and one slope."
        )
    used, y = np.unique(outcome, return_inverse=True)
    labels = data[formula.group].to_numpy() if formula.group else np.zeros(len(data), int)
    categories = _plain(used) if categories is None else categories
    sample = Sample(y, x, z, labels, categories, labels, fixed_names, random_names)
    if clash := [name for name in fixed_names if sample.kinds[name] != "fixed"]:
        raise FormulaError(f"{clash[0]} is the name of a cutpoint: rename that column.")
    return Design(formula, data, dropped, sample.with_groups(labels), (fixed, random))


def complete_rows(frame: Frame, columns: list[str]) -> tuple[pd.DataFrame, dict[str, int]]:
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
    data = data[_tally(gaps, [f"{name} is null" for name in columns], dropped)]
    data = pd.DataFrame({name: _as_numbers(data[name]) for name in columns}, index=data.index)
    numbers = data.select_dtypes("float")
    gaps = ~np.isfinite(numbers.to_numpy(float))
    return data[_tally(gaps, [f"{name} is not finite" for name in numbers], dropped)], dropped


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


def _outcome(formula: ModelFormula, data: pd.DataFrame) -> tuple[Array, Array | None]:
    """The outcome as numbers in its order, and its labels if it has any."""
    name = formula.outcome.expr
    if name in data and data[name].dtype == "category":
        levels = data[name].cat
        if levels.ordered:
            return levels.codes.to_numpy(float), levels.categories.to_numpy()
        data = data.assign(**{name: np.asarray(data[name])})
    values, spec = _evaluate(SimpleFormula([Term([formula.outcome])]), data)
    if spec.factor_contrasts or values.shape[1] != 1:
        raise FormulaError(
            f"The outcome {name} has no order. Give numbers, a Polars Enum "
            "or an ordered pandas categorical."
        )
    return values[:, 0], None


def _plain(values: Array) -> Array:
    return values.astype(int) if (values == np.round(values)).all() else values


def _with_single_levels(
    matrix: Array, names: list[str], spec: ModelSpec
) -> tuple[Array, list[str]]:
    """formulaic gives a one-level factor no column; a constant one gets it reported."""
    lost = [str(term) for term, columns in spec.term_indices.items() if not columns]
    return np.column_stack([matrix, np.zeros((len(matrix), len(lost)))]), names + lost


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
