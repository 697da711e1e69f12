select
    _row as source_row,
    participant_id,
    coalesce(task, 'main') as task,
    document,
    coalesce(text, '') as text,
    coalesce(len({{ words('text') }}), 0) as n_words
from {{ seed_rows('reports') }}
