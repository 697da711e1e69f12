"""Mixed-effects ordered logit by adaptive quadrature. It needs neither torch nor dbt."""

from atwork.formulas.grammar import FormulaError
from atwork.formulas.results import ChiSquaredTest, Comparison
from atwork.ordinal.diagnostics import compare, proportional_odds
from atwork.ordinal.influence import leave_one_out
from atwork.ordinal.prediction import average_predictions, marginal_effects
from atwork.ordinal.result import OrdinalResult, fit
from atwork.ordinal.simulation import Power, bootstrap, power

__all__ = [
    "ChiSquaredTest",
    "Comparison",
    "FormulaError",
    "OrdinalResult",
    "Power",
    "average_predictions",
    "bootstrap",
    "compare",
    "fit",
    "leave_one_out",
    "marginal_effects",
    "power",
    "proportional_odds",
]
