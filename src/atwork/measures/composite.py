"""The sigmoid of Eq. 10 and the composite usage measure (Section 4.1.4)."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import expit

COMPONENTS = ("semantic_similarity", "word_overlap", "number_matches")
NO_SPREAD = 1e-12
LOADINGS = pl.Schema(
    {"component": pl.String, "is_used": pl.Boolean, "n_rows": pl.Int64}
    | dict.fromkeys(("loading", "std_dev", "variance_explained", "centre", "steepness"), pl.Float64)
)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class UsageScale:
    """Fitted on the reference rows. NaN marks what they leave undefined."""

    column: str
    n_rows: int
    centre: float
    steepness: float
    std_devs: Floats
    loadings: Floats
    variance_explained: float

    def components(self, rows: pl.DataFrame) -> Floats:
        return _components(rows, self.column, self.centre, self.steepness)

    def composite(self, rows: pl.DataFrame) -> Floats:
        """Not centred, so that no use at all is 0."""
        used = ~np.isnan(self.loadings)
        if not used.any():
            return np.full(len(rows), np.nan)
        weights = self.loadings[used] / self.std_devs[used]
        return (self.components(rows)[:, used] * weights).sum(axis=1)


def _components(rows: pl.DataFrame, column: str, centre: float, steepness: float) -> Floats:
    similarity = expit(steepness * (rows[column].to_numpy() - centre))
    return np.column_stack([similarity, np.log1p(rows.select(COMPONENTS[1:]).to_numpy())])


def fit_scale(measures: pl.DataFrame, semantic_measure: str, steepness: float | None) -> UsageScale:
    column = f"semantic_{semantic_measure}"
    rows = measures.filter("is_reference").sort(column, *COMPONENTS[1:])
    loadings, explained = np.full(len(COMPONENTS), np.nan), np.nan
    if rows.is_empty():
        return UsageScale(column, 0, np.nan, np.nan, loadings, loadings, explained)
    values = rows[column].to_numpy()
    lower, centre, upper = np.quantile(values, [0.25, 0.5, 0.75])
    if steepness is None:
        spread = upper - lower if upper - lower > NO_SPREAD else _std_dev(values)
        steepness = float(2 * np.log(3) / spread) if spread > NO_SPREAD else 0.0
    components = _components(rows, column, centre, steepness)
    std_devs = _std_dev(components)
    if (used := std_devs > NO_SPREAD).any():
        loadings[used], explained = _first_component(components[:, used])
    return UsageScale(column, len(rows), centre, steepness, std_devs, loadings, explained)


def _std_dev(values: Floats) -> Floats:
    return values.std(axis=0, ddof=min(1, len(values) - 1))


def _first_component(values: Floats) -> tuple[Floats, float]:
    from statsmodels.multivariate.pca import PCA

    pca = PCA(values, ncomp=1, standardize=True, normalize=False)
    loadings = pca.eigenvecs[:, 0]
    # Two opposed columns sum to 0; the first then decides the sign.
    direction = loadings.sum() if abs(loadings.sum()) > 1e-9 else loadings[0]
    return loadings * np.sign(direction), float(pca.rsquare[1])


def composite_usage(
    measures: pl.DataFrame, semantic_measure: str, steepness: float | None
) -> pl.DataFrame:
    chosen = fit_scale(measures, semantic_measure, steepness)
    # A steepness chosen for the raw figure does not suit the adjusted one.
    adjusted = chosen if semantic_measure == "adjusted" else fit_scale(measures, "adjusted", None)
    return measures.select(
        "participant_id",
        "task",
        "subtask_id",
        semantic_similarity=pl.Series(chosen.components(measures)[:, 0]),
        composite_usage=pl.Series(chosen.composite(measures)),
        composite_usage_adjusted=pl.Series(adjusted.composite(measures)),
    ).fill_nan(None)


def usage_loadings(
    measures: pl.DataFrame, semantic_measure: str, steepness: float | None
) -> pl.DataFrame:
    scale = fit_scale(measures, semantic_measure, steepness)
    columns = {
        "component": COMPONENTS,
        "is_used": ~np.isnan(scale.loadings),
        "n_rows": scale.n_rows,
        "loading": scale.loadings,
        "std_dev": scale.std_devs,
        "variance_explained": scale.variance_explained,
        "centre": [scale.centre, None, None],
        "steepness": [scale.steepness, None, None],
    }
    return pl.DataFrame(columns, LOADINGS).fill_nan(None)
