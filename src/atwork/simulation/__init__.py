"""Synthetic studies of a financial valuation, with known true effects."""
