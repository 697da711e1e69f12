select
    _row as source_row,
    participant_id,
    coalesce(cohort, 'main') as cohort,
    -- A column of yes and no must not exclude everyone.
    case
        when lower(excluded) not in ('no', 'n', 'false', '0', 'none', 'na', 'n/a', '-')
            then excluded
    end as excluded
from {{ seed_rows('participants') }}
