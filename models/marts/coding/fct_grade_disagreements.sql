select
    participant_id,
    task,
    subtask_id,
    grade,
    list(grader_id order by grader_id) as graders,
    list(level order by grader_id) as levels,
    max(level) - min(level) as gap
from {{ ref('int_shared_grades') }}
where cohort is null
group by participant_id, task, subtask_id, grade
having gap > 0
order by gap desc, participant_id asc, task asc, subtask_id asc, grade asc
