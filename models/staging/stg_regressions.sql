select
    _row as source_row,
    model,
    formula,
    "filter",
    lower(family) as family
from {{ seed_rows('regressions') }}
