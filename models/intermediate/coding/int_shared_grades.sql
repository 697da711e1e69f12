-- Each grade stands twice: under its cohort, and under null for the whole study.
with shared as (
    select *
    from {{ ref('stg_grades') }}
    qualify count(*) over (partition by participant_id, task, subtask_id, grade) > 1
)

select
    unnest([participants.cohort, null]) as cohort,
    participant_id,
    shared.task,
    shared.subtask_id,
    shared.grade,
    shared.grader_id,
    shared.level
from shared
inner join {{ ref('int_participants') }} as participants using (participant_id)
