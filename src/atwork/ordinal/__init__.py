"""Mixed-effects ordered and binary logits. It needs neither torch nor dbt."""

from atwork.formulas.grammar import FormulaError
from atwork.mixed.influence import leave_one_out
from atwork.mixed.means import contrasts, marginal_means
from atwork.mixed.prediction import average_predictions, marginal_effects
from atwork.mixed.simulation import Power, bootstrap, power
from atwork.ordinal.diagnostics import proportional_odds
from atwork.ordinal.result import OrdinalResult, compare, fit

__all__ = [
    "FormulaError",
    "OrdinalResult",
    "Power",
    "average_predictions",
    "bootstrap",
    "compare",
    "contrasts",
    "fit",
    "leave_one_out",
    "marginal_effects",
    "marginal_means",
    "power",
    "proportional_odds",
]
