select
    _row as source_row,
    subtask_id,
    parent_id,
    coalesce(name, subtask_id) as name,
    description
from {{ seed_rows('subtasks') }}
