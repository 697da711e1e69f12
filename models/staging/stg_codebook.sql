select
    _row as source_row,
    code,
    coalesce(name, code) as name,
    description
from {{ seed_rows('codebook') }}
