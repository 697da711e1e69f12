"""Model formulas: their grammar, and their parts."""
