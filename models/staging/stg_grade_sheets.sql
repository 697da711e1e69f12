select
    _row as source_row,
    participant_id,
    subtask_id,
    coalesce(grader_id, '(unnamed)') as grader_id,
    {% for grade in grade_names() %}
        {{ grade }},
    {% endfor %}
    comment
from {{ seed_rows('grades') }}
