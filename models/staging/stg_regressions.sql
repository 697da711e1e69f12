select
    _row as source_row,
    model,
    formula,
    "filter"
from {{ seed_rows('regressions') }}
