select
    _row as source_row,
    participant_id,
    coalesce(cohort, 'main') as cohort,
    if(atwork_is_exclusion(excluded), excluded, null) as excluded
from {{ seed_rows('participants') }}
