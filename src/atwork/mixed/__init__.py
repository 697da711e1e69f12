"""What the regression libraries share: rows, random effects, results and follow-ups."""
