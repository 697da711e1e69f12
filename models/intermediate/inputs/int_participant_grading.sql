-- Apart from the profiles, so that an edited grade does not reach the dialogue and the scores.
select
    participants.source_row,
    cast(count(distinct grades.subtask_id) as integer) as n_graded,
    avg(grades.level) filter (grades.grade = 'completeness') as mean_completeness,
    avg(grades.level) filter (grades.grade = 'output_quality') as mean_quality
from {{ ref('stg_participants') }} as participants
left join {{ ref('stg_grades') }} as grades using (participant_id)
group by participants.source_row
