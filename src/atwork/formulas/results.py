"""What a regression library gives, and so all that a study's tables may ask of one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar

import pandas as pd
import polars as pl
from numpy.typing import NDArray

from atwork.formulas.parsing import ModelFormula

Frame: TypeAlias = pl.DataFrame | pd.DataFrame
Status = Literal["ok", "boundary", "not_estimable", "not_converged"]


@dataclass(frozen=True)
class ChiSquaredTest:
    statistic: float
    df: int
    p_value: float
    distribution: str


class Result(Protocol):
    parsed: ModelFormula
    status: Status
    reason: str | None
    converged: bool
    nobs: int
    n_groups: int | None
    dropped: dict[str, int]
    rows_used: NDArray[Any]
    fixed_names: list[str]
    params: pd.Series
    bse: pd.Series
    llf: float
    aic: float
    bic: float

    def terms(self) -> pd.DataFrame: ...

    def statistics(self) -> dict[str, Any]: ...

    def group_effects(self) -> pd.DataFrame: ...


R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Comparison(Generic[R]):
    """Both models on their common rows. Without a `test`, `reason` says why."""

    reduced: R
    full: R
    test: ChiSquaredTest | None
    reason: str | None = None


class Engine(Protocol[R]):
    """A library's module, such as `atwork.ordinal`."""

    def fit(self, formula: str, data: Frame, quadrature_points: int, /) -> R: ...

    def compare(
        self, reduced: str, full: str, data: Frame, fitter: Callable[[str, Frame], R], /
    ) -> Comparison[R]: ...

    def bootstrap(self, result: R, replicates: int, seed: int, /) -> pd.DataFrame: ...

    def average_predictions(self, result: R, /) -> pd.DataFrame: ...

    def marginal_effects(self, result: R, /) -> pd.DataFrame: ...

    def proportional_odds(self, result: R, /) -> pd.DataFrame: ...

    def leave_one_out(self, result: R, /) -> pd.DataFrame: ...
