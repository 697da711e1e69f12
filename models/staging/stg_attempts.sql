select
    _row as source_row,
    participant_id,
    coalesce(task, 'main') as task
from {{ seed_rows('attempts') }}
