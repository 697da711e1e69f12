"""What SQL and Python must agree on when suggestions stand in for people's codes."""

# With fewer people in the blind sample, findings are withheld: see benchmarks/corrected_claims.py.
FEWEST_BLIND = 20
TWINS = "relabelled"  # the schema that macros/relabelling.sql fills
