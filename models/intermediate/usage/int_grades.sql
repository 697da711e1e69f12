-- Several graders combine by the lower median, which stays on the scale.
select
    participant_id,
    task,
    subtask_id,
    {% for grade in grade_names() %}
        quantile_disc(level, 0.5) filter (grade = {{ sql_text(grade) }}) as {{ sql_name(grade) }},
    {% endfor %}
    count(distinct grader_id) as n_graders
from {{ ref('stg_grades') }}
semi join {{ ref('int_participants') }} using (participant_id)
group by participant_id, task, subtask_id
