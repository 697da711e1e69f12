select
    _row as source_row,
    participant_id,
    coalesce(cohort, 'main') as cohort,
    case when atwork_excludes(excluded) then excluded end as excluded
from {{ seed_rows('participants') }}
