"""A fitted model, read in the manner of statsmodels."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr, ndtri, stdtr, stdtrit

from atwork.errors import AtworkError
from atwork.formulas.parsing import parse
from atwork.formulas.results import ChiSquaredTest, Frame, Status
from atwork.ordinal import probabilities
from atwork.ordinal.design import Array, Design, build
from atwork.ordinal.estimation import Estimate, NoEstimate, estimate

MAX_SETTING = 100
SUMMARY_COLUMNS = ["estimate", "std_error", "z", "p_value", "ci_low", "ci_high", "odds_ratio"]


def chi_squared_test(statistic: float, df: int, one_variance: bool = False) -> ChiSquaredTest:
    """A lone variance is tested on its boundary, which halves the tail."""
    statistic = float(statistic) if statistic > 1e-8 else 0.0
    tail = float(chdtrc(df, statistic))
    if one_variance:
        return ChiSquaredTest(statistic, df, tail / 2 if statistic else 1.0, "chibar2(01)")
    return ChiSquaredTest(statistic, df, tail, f"chi2({df})")


def fit(formula: str, data: Frame, quadrature_points: int = 7) -> "OrdinalResult":
    """Fit a mixed-effects ordered logit by maximum likelihood.

    The model is logit P(Y <= k) = cut_k - x'b - z'u, with no constant. Each group's u is normal,
    with an unstructured covariance, and is integrated out by adaptive Gauss-Hermite quadrature.

    Args:
        formula: Such as `y ~ a * b + (1 + a | group)`, with at most two random effects.
        data: A Polars or pandas frame. Rows with a gap in a column that is used are left out,
            and counted in the result's `dropped`.
        quadrature_points: Points per random effect to start from. More are used if needed.

    Returns:
        The result. Data that cannot support the model do not raise: `converged` is then false,
        `status` and `reason` say why, and every estimate is NaN.

    Raises:
        FormulaError: The formula is outside the grammar, or does not suit the columns.
    """
    if not 1 <= quadrature_points <= MAX_SETTING:
        raise AtworkError(f"quadrature_points must be from 1 to {MAX_SETTING}.")
    return OrdinalResult(build(parse(formula), data), int(quadrature_points))


class OrdinalResult:
    """`params` holds the coefficients, then the cutpoints, variances and covariance."""

    def __init__(self, design: Design, quadrature_points: int) -> None:
        self.design, self.sample = design, design.sample
        self.formula, self.dropped = design.formula.text, design.dropped
        self.parsed, self.fixed_names = design.formula, self.sample.fixed_names
        self.rows_used: Array = design.data.index.to_numpy()
        self.categories = self.sample.categories.tolist()
        self.nobs = len(self.sample.y)
        self.n_groups = len(self.sample.groups) if design.formula.group else None
        self.kinds = pd.Series(self.sample.kinds, dtype=object)
        names = self.kinds.index
        self.status: Status
        self.reason: str | None
        try:
            found = estimate(self.sample, quadrature_points)
        except NoEstimate as failure:
            self._estimate, self.status, self.reason = None, failure.status, failure.reason
            values, covariance = np.full(len(names), np.nan), np.full((len(names),) * 2, np.nan)
            self.llf = np.nan
        else:
            self._estimate, self.reason = found, found.boundary
            self.status = "boundary" if self.reason else "ok"
            values, covariance, self.llf = found.values, found.sampling_covariance, found.point.llf
            if self.reason:  # Wald theory does not hold for the variances there
                covariance[found.scaling.n_fixed :] = np.nan
                covariance[:, found.scaling.n_fixed :] = np.nan
        self.converged = self._estimate is not None
        self.params = pd.Series(values, names)
        self.bse = pd.Series(np.sqrt(covariance.diagonal()), names)
        self._covariance = pd.DataFrame(covariance, names, names)
        self.aic = -2 * self.llf + 2 * len(names)
        self.bic = -2 * self.llf + np.log(max(self.nobs, 1)) * len(names)

    def __repr__(self) -> str:
        return f"<OrdinalResult {self.status}: {self.formula}>"

    @property
    def estimate(self) -> Estimate:
        """The maximum and its checks. Whatever needs one fails here if there is none."""
        if self._estimate is None:
            raise AtworkError(f"The model has no estimates. {self.reason}")
        return self._estimate

    @property
    def df_t(self) -> int:
        """Degrees of freedom for t: one less than the groups, or the residual ones without any."""
        return self.nobs - len(self.params) if self.n_groups is None else self.n_groups - 1

    @property
    def tvalues(self) -> pd.Series:
        """z, for the parameters that can meaningfully be zero."""
        return (self.params / self.bse).where(self.kinds.isin(["fixed", "covariance"]))

    @property
    def pvalues(self) -> pd.Series:
        return 2 * ndtr(-self.tvalues.abs())

    @property
    def pvalues_t(self) -> pd.Series:
        return 2 * stdtr(self.df_t, -self.tvalues.abs())

    def cov_params(self) -> pd.DataFrame:
        return self._covariance.copy()

    def conf_int(self, alpha: float = 0.05, use_t: bool = False) -> pd.DataFrame:
        """Columns 0 and 1 hold the limits. A variance's are taken on the log scale."""
        margin = self.bse * (stdtrit(self.df_t, 1 - alpha / 2) if use_t else ndtri(1 - alpha / 2))
        variance = self.kinds == "variance"
        with np.errstate(over="ignore"):
            limits = [
                (self.params + step).mask(variance, self.params * np.exp(step / self.params))
                for step in (-margin, margin)
            ]
        return pd.concat(limits, axis=1)

    def terms(self, alpha: float = 0.05) -> pd.DataFrame:
        """One row per parameter, with normal and t inference and odds ratios."""
        table = pd.DataFrame(
            {
                "kind": self.kinds,
                "estimate": self.params,
                "std_error": self.bse,
                "z": self.tvalues,
                "p_value": self.pvalues,
            }
        )
        table[["ci_low", "ci_high"]] = self.conf_int(alpha)
        table["p_value_t"] = self.pvalues_t
        table[["ci_low_t", "ci_high_t"]] = self.conf_int(alpha, use_t=True)
        fixed = table.loc[self.kinds == "fixed", ["estimate", "ci_low", "ci_high"]]
        spread = np.sqrt(self.params.reindex([f"var({name})" for name in fixed.index]).to_numpy())
        with np.errstate(over="ignore"):
            table[["odds_ratio", "odds_ratio_low", "odds_ratio_high"]] = np.exp(fixed)
            for end, step in (("low", -spread), ("high", spread)):
                table[f"slope_{end}"] = fixed["estimate"] + step
                table[f"slope_odds_ratio_{end}"] = np.exp(table[f"slope_{end}"])
        return table.rename_axis("term")

    @property
    def lr_test(self) -> ChiSquaredTest | None:
        """The test against the plain ordered logit."""
        df = len(self.sample.covariance_entries)
        if not (self.converged and df):
            return None
        return chi_squared_test(2 * (self.llf - self.estimate.plain_llf), df, df == 1)

    @property
    def wald_test(self) -> ChiSquaredTest | None:
        """The test that all coefficients are zero."""
        df = len(self.sample.fixed_names)
        if not (self.converged and df):
            return None
        point = self.estimate.point
        covariance = np.linalg.pinv(point.information, hermitian=True)[:df, :df]
        return chi_squared_test(
            point.theta[:df] @ np.linalg.solve(covariance, point.theta[:df]), df
        )

    @property
    def correlation(self) -> float:
        """The correlation of the two random effects; NaN unless both vary."""
        covariance = self.estimate.parameters.covariance if self.converged else np.zeros((0, 0))
        if len(covariance) < 2 or self.estimate.zero_variances:
            return np.nan
        return float(np.clip(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()), -1, 1))

    @property
    def random_effects(self) -> pd.DataFrame:
        """Each group's posterior mean departure from the average intercept and slope."""
        return self._posterior()[0]

    @property
    def random_effects_sd(self) -> pd.DataFrame:
        """Their posterior standard deviations, taking the fitted parameters as known."""
        return self._posterior()[1]

    def predict(
        self,
        data: Frame | None = None,
        level: Literal["population", "typical", "group"] = "population",
    ) -> pd.DataFrame:
        """Each category's probability, for the fitted rows or for each row of `data`.

        `population` averages over the random effects, `typical` sets them to zero, and `group`
        uses each group's posterior means. A row with a gap, or a group not fitted, gives NaN.
        """
        parameters = self.estimate.parameters
        return probabilities.predict(self.design, parameters, self.random_effects, data, level)

    def statistics(self) -> dict[str, Any]:
        """The figures of the fit as a whole that not every kind of model has."""
        found: dict[str, Any] = {"n_categories": len(self.categories)}
        if not self.converged:
            return found
        found |= {"df_t": self.df_t, "correlation": self.correlation}
        if self.estimate.points:
            found["quadrature_points"] = self.estimate.points
            found |= {
                name: getattr(self.estimate, name) for name in ("check_points", "check_change")
            }
        for prefix, test in (("lr", self.lr_test), ("wald", self.wald_test)):
            found |= (
                {f"{prefix}_{name}": value for name, value in vars(test).items()} if test else {}
            )
        return found

    def group_effects(self) -> pd.DataFrame:
        """One row per group and random effect, with the group's own intercept or slope."""
        means, sds = self._posterior()
        effects = [
            pd.DataFrame(
                {
                    "group": self.sample.groups,
                    "term": term,
                    "n_obs": np.bincount(self.sample.group),
                    "deviation": means[term],
                    "posterior_sd": sds[term],
                    "estimate": means[term] + self.params.get(term, 0.0),
                }
            )
            for term in self.sample.random_names
        ]
        return pd.concat(effects) if effects else pd.DataFrame()

    def summary(self) -> str:
        groups = f" in {self.n_groups} groups" if self.n_groups is not None else ""
        lines = [self.formula, f"Status: {self.status}. {self.reason or ''}".strip()]
        lines += [f"Rows: {self.nobs}{groups}"]
        lines += [f"Dropped: {count} where {cause}" for cause, count in self.dropped.items()]
        if not self.converged:
            return "\n".join(lines)
        lines += [f"Log likelihood {self.llf:.4f}, AIC {self.aic:.2f}, BIC {self.bic:.2f}"]
        if (found := self.estimate).points:
            lines += [
                f"Quadrature: {found.points} points; {found.check_points} move the "
                f"log likelihood by {found.check_change:.1e}"
            ]
        table = self.terms()[SUMMARY_COLUMNS]
        lines += [
            "",
            table.rename_axis(None).to_string(na_rep="", float_format="{:.5g}".format),
            "",
        ]
        for name, test in (("Wald test", self.wald_test), ("LR test vs. ologit", self.lr_test)):
            if test:
                lines += [
                    f"{name}: {test.distribution} = {test.statistic:.2f}, p = {test.p_value:.4g}"
                ]
        return "\n".join(lines)

    def _posterior(self) -> list[pd.DataFrame]:
        scaling, point = self.estimate.scaling, self.estimate.point
        root = scaling.z_map @ scaling.root(point.theta)
        mean: Array = point.moments[:, 0, 1:] @ root.T
        variance = (root @ point.moments[:, 1:, 1:] @ root.T).diagonal(0, 1, 2) - mean**2
        groups = pd.Index(self.sample.groups, name=self.design.formula.group)
        return [
            pd.DataFrame(values, groups, self.sample.random_names)
            for values in (mean, np.sqrt(variance.clip(0)))
        ]
