select
    _row as source_row,
    before_id,
    after_id
from {{ seed_rows('dependencies') }}
