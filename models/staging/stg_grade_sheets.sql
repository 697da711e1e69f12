-- The file may lack the column of a grade that the study has declared.
with lines as (
    select * from {{ seed_rows('grades') }}
    union all by name
    select
        {% for grade in grade_names() %}
            cast(null as varchar) as {{ sql_name(grade) }},
        {% endfor %}
        0 as _row
    where false
)

select
    _row as source_row,
    participant_id,
    coalesce(task, 'main') as task,
    subtask_id,
    coalesce(grader_id, '(unnamed)') as grader_id,
    {% for grade in grade_names() %}
        {{ sql_name(grade) }},
    {% endfor %}
    comment
from lines
