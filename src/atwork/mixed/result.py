"""A fitted model of any family, read in the manner of statsmodels."""

from abc import ABC, abstractmethod
from typing import Any, Literal

import numpy as np
import pandas as pd

from atwork.errors import AtworkError
from atwork.mixed.design import Design, Frame, complete_rows, group_labels
from atwork.mixed.errors import NoEstimate, Status
from atwork.mixed.estimate import Estimate, Estimator, Tests
from atwork.mixed.joint import JointTest, chi_squared_test, wald_test
from atwork.mixed.sample import Array

Level = Literal["population", "typical", "group"]
SUMMARY_COLUMNS = ["estimate", "std_error", "z", "p_value", "ci_low", "ci_high"]


class Result(ABC):
    """`params` holds the coefficients, then the cutpoints or constant, then the variances."""

    def __init__(self, design: Design, estimator: Estimator) -> None:
        self.design, self.sample, self.dropped = design, design.sample, design.dropped
        self.formula, self.family = design.formula.text, self.sample.family
        self.fixed_names, self.categories = self.sample.fixed_names, self.sample.categories.tolist()
        self.rows_used: Array = design.data.index.to_numpy()
        self.nobs = len(self.sample.y)
        self.n_groups = len(self.sample.parts[0]) if self.sample.parts else None
        self.kinds = pd.Series(self.sample.kinds, dtype=object)
        # With few people the normal distribution is too narrow for these, so it is never used.
        self.uses_t = self.family == "continuous" or self.sample.is_clustered
        names = self.kinds.index
        self.status: Status
        self.reason: str | None
        try:
            found = estimator(self.sample, None)
        except NoEstimate as failure:
            self._estimate, self.status, self.reason = None, failure.status, failure.reason
            values, covariance = np.full(len(names), np.nan), np.full((len(names),) * 2, np.nan)
            self.llf = np.nan
        else:
            self._estimate, self.status = found, "boundary" if found.boundary else "ok"
            values, covariance, self.llf = found.values, found.sampling_covariance.copy(), found.llf
            is_unknown = np.isnan(found.tests(np.eye(len(names)), False).std_error)
            covariance[is_unknown] = covariance[:, is_unknown] = np.nan
            self.reason = found.boundary or _lone_terms(names[is_unknown & (self.kinds == "fixed")])
            if found.boundary or found.is_robust:  # Wald theory then fails for the variances
                covariance[found.scaling.n_fixed :] = np.nan
                covariance[:, found.scaling.n_fixed :] = np.nan
        self.converged = self._estimate is not None
        self.params = pd.Series(values, names)
        self.bse = pd.Series(np.sqrt(covariance.diagonal().clip(0)), names)
        self._covariance = covariance
        self.aic = -2 * self.llf + 2 * len(names)
        self.bic = -2 * self.llf + np.log(max(self.nobs, 1)) * len(names)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.status}: {self.formula}>"

    @property
    def estimate(self) -> Estimate:
        """The maximum and its checks. Whatever needs one fails here if there is none."""
        if self._estimate is None:
            raise AtworkError(f"The model has no estimates. {self.reason}")
        return self._estimate

    def _tests(self, use_t: bool) -> Tests:
        values, errors = self.params.to_numpy(), self.bse.to_numpy()
        if not (self.converged and (use_t or self.uses_t)):
            return Tests(values, errors, np.where(self.converged, np.inf, values))
        df, widening = self.estimate.t_reference(np.eye(len(values)))
        return Tests(values, errors * widening, df)

    def _if_it_can_be_zero(self, values: Any) -> pd.Series:
        cannot = [kind in ("cutpoint", "variance") for kind in self.sample.kinds.values()]
        return pd.Series(np.where(cannot, np.nan, values), self.kinds.index)

    @property
    def tvalues(self) -> pd.Series:
        return self._if_it_can_be_zero(self.params / self.bse)

    @property
    def pvalues(self) -> pd.Series:
        """By t for a continuous outcome or clustered errors, and otherwise normal."""
        return self._if_it_can_be_zero(self._tests(False).p_value)

    @property
    def pvalues_t(self) -> pd.Series:
        return self._if_it_can_be_zero(self._tests(True).p_value)

    @property
    def df(self) -> pd.Series:
        """Each parameter's degrees of freedom for t."""
        return pd.Series(self._tests(True).df, self.kinds.index)

    def cov_params(self) -> pd.DataFrame:
        return pd.DataFrame(self._covariance, self.kinds.index, self.kinds.index, copy=True)

    def conf_int(self, alpha: float = 0.05, use_t: bool = False) -> pd.DataFrame:
        """Columns 0 and 1 hold the limits. A variance's are taken on the log scale."""
        steps = np.outer(self._tests(use_t).margin(alpha), [-1, 1])
        values, is_variance = self.params.to_numpy()[:, None], self.kinds.to_numpy() == "variance"
        with np.errstate(all="ignore"):
            limits = np.where(is_variance[:, None], values * np.exp(steps / values), values + steps)
        return pd.DataFrame(limits, self.kinds.index)

    def terms(self, alpha: float = 0.05) -> pd.DataFrame:
        """One row per parameter, with its tests, intervals and any odds ratios."""
        table = {"kind": self.kinds, "estimate": self.params, "std_error": self.bse}
        table |= {"z": self.tvalues, "p_value": self.pvalues}
        table["ci_low"], table["ci_high"] = self.conf_int(alpha).to_numpy().T
        table |= {"df": self.df, "p_value_t": self.pvalues_t}
        table["ci_low_t"], table["ci_high_t"] = self.conf_int(alpha, use_t=True).to_numpy().T
        effects = self.sample.parts[0].effects if self.sample.parts else ()
        variances = [f"var({name})" for name in self.sample.random_names[: len(effects)]]
        spread = np.sqrt(self.params[variances].set_axis(effects)).reindex(self.kinds.index)
        table |= {"slope_low": self.params - spread, "slope_high": self.params + spread}
        logs = {"odds_ratio": "estimate", "odds_ratio_low": "ci_low", "odds_ratio_high": "ci_high"}
        logs |= {f"slope_odds_ratio_{end}": f"slope_{end}" for end in ("low", "high")}
        with np.errstate(over="ignore"):
            for name, log in logs.items() if self.family != "continuous" else []:
                table[name] = np.where(self.kinds == "fixed", np.exp(table[log]), np.nan)
        return pd.DataFrame(table).rename_axis("term")

    @property
    def lr_test(self) -> JointTest | None:
        """The test against the same model without its random parts."""
        df = len(self.sample.covariance_entries)
        if not (self.converged and df) or self.sample.is_clustered:
            return None
        return chi_squared_test(2 * (self.llf - self.estimate.plain_llf), df, df == 1)

    @property
    def wald_test(self) -> JointTest | None:
        """The test that all coefficients are zero."""
        if not (self.converged and self.fixed_names):
            return None
        return wald_test(self.estimate, list(range(len(self.fixed_names))), self.uses_t)

    @property
    def correlation(self) -> float:
        """Of the first random part's two effects; NaN unless it has two, and both vary."""
        if not (self.converged and self.sample.parts and len(self.sample.parts[0].effects) == 2):
            return np.nan
        if {f"var({name})" for name in self.sample.random_names[:2]} & {
            *self.estimate.zero_variances
        }:
            return np.nan
        covariance = self.estimate.parameters.covariance[:2, :2]
        return float(np.clip(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()), -1, 1))

    @property
    def random_effects(self) -> pd.DataFrame:
        """Each group's posterior mean departure from the average, for the first random part."""
        return self._posteriors()[0][0] if self.sample.parts else pd.DataFrame()

    @property
    def random_effects_sd(self) -> pd.DataFrame:
        """Their posterior standard deviations, taking the fitted parameters as known."""
        return self._posteriors()[0][1] if self.sample.parts else pd.DataFrame()

    def group_effects(self) -> pd.DataFrame:
        """One row per grouping, group and effect, with the group's own intercept or slope."""
        averages = self.params.rename({"Intercept": "intercept"})
        effects = [
            pd.DataFrame(
                {
                    "group_column": part.name,
                    "group": part.labels,
                    "term": effect,
                    "n_obs": np.bincount(part.codes),
                    "deviation": means[effect],
                    "posterior_sd": sds[effect],
                    "estimate": means[effect] + averages.get(effect, 0.0),
                }
            )
            for part, (means, sds) in zip(self.sample.parts, self._posteriors(), strict=True)
            for effect in part.effects
        ]
        return pd.concat(effects) if effects else pd.DataFrame()

    def _posteriors(self) -> list[list[pd.DataFrame]]:
        found, tables = self.estimate, []
        root = found.scaling.z_map @ found.scaling.root(found.theta)
        means, covariances = found.posterior()
        for part, span in self.sample.spans:
            groups, rows = pd.Index(part.labels, name=part.name), part.first_rows
            variances = np.einsum("aj,jkn,ak->na", root[span], covariances[..., rows], root[span])
            columns = (root[span] @ means[:, rows]).T, np.sqrt(variances.clip(0))
            tables.append([pd.DataFrame(values, groups, list(part.effects)) for values in columns])
        return tables

    @abstractmethod
    def _outcomes(self, eta: Array, z: Array) -> pd.DataFrame:
        """The predictions for x'b = eta, averaged over the random effects of z."""

    def predict(self, data: Frame | None = None, level: Level = "population") -> pd.DataFrame:
        """Each category's probability, or the mean, for the fitted rows or each row of `data`.

        `population` averages over the random effects, `typical` sets them to zero, and `group`
        uses each group's posterior means. A row with a gap, or a group not fitted, gives NaN.
        """
        if level not in ("population", "typical", "group"):
            raise ValueError(f"level must be population, typical or group, not {level!r}.")
        coefficients, formula = self.estimate.parameters.coefficients, self.design.formula
        rows, groups = self.design.data, formula.group_columns if level == "group" else []
        if data is not None:
            rows = complete_rows(data, formula.predictors + groups)[0]
        x, z = self.design.matrices(rows) if len(rows) else (self.sample.x[:0], self.sample.z[:0])
        usable = np.isfinite(x).all(axis=1) & np.isfinite(z).all(axis=1)
        rows, eta, z = rows[usable], x[usable] @ coefficients, z[usable]
        if groups:
            own = zip(formula.random, self._posteriors(), strict=True)
            effects = [means.reindex(group_labels(part, rows)) for part, (means, _) in own]
            eta += (z * np.hstack(effects)).sum(axis=1)
        table = self._outcomes(eta, z * (level == "population")).set_axis(rows.index)
        if data is None:
            return table
        table = table.reindex(range(len(data)))
        return table.set_axis(data.index) if isinstance(data, pd.DataFrame) else table

    def statistics(self) -> dict[str, Any]:
        """The figures of the fit as a whole that not every model has."""
        if not self.converged:
            return {}
        found = {"correlation": self.correlation, "errors": self.estimate.errors}
        for prefix, test in (("lr", self.lr_test), ("wald", self.wald_test)):
            found |= {f"{prefix}_{key}": value for key, value in vars(test).items()} if test else {}
        return found | self.estimate.details()

    def summary(self) -> str:
        groups = " and ".join(f"{len(part)} groups of {part.name}" for part in self.sample.parts)
        lines = [self.formula, f"Status: {self.status}. {self.reason or ''}".strip()]
        lines += [f"Rows: {self.nobs}{f' in {groups}' if groups else ''}"]
        lines += [f"Dropped: {count} where {cause}" for cause, count in self.dropped.items()]
        if not self.converged:
            return "\n".join(lines)
        details = {"errors": self.estimate.errors} | self.estimate.details()
        lines += [f"Log likelihood {self.llf:.4f}, AIC {self.aic:.2f}, BIC {self.bic:.2f}"]
        lines += [", ".join(f"{key.replace('_', ' ')} {value}" for key, value in details.items())]
        table = self.terms()[[*SUMMARY_COLUMNS, "df" if self.uses_t else "odds_ratio"]]
        table = table.rename_axis(None).rename(columns={"z": "t"} if self.uses_t else {})
        lines += ["", table.to_string(na_rep="", float_format="{:.5g}".format), ""]
        tests = {"Wald test": self.wald_test, "LR test of the random parts": self.lr_test}
        lines += [f"{name}: {test}" for name, test in tests.items() if test]
        return "\n".join(lines)


def _lone_terms(names: pd.Index) -> str | None:
    if names.empty:
        return None
    return (
        f"No standard error for {', '.join(names)}: the estimate rests on one person, "
        "or on rows that do not vary."
    )
