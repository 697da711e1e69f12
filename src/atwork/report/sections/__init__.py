"""The parts of the report, each a function from the results to a section."""
