"""Linear models, mixed or plain. It needs neither torch nor dbt."""

from atwork.formulas.grammar import FormulaError
from atwork.linear.result import LinearResult, compare, fit
from atwork.mixed.influence import leave_one_out
from atwork.mixed.means import contrasts, marginal_means
from atwork.mixed.prediction import average_predictions, marginal_effects
from atwork.mixed.simulation import Power, bootstrap, power

__all__ = [
    "FormulaError",
    "LinearResult",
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
]
