-- Each reading stands twice: under its cohort, and under null for the whole study.
with readers as (
    select participant_id, turn, speaker, is_subtask, list(coder order by coder) as readers
    from {{ ref('int_readings') }}
    group by participant_id, turn, speaker, is_subtask
    having count(*) > 1
)

select
    unnest([participants.cohort, null]) as cohort,
    participant_id,
    readers.turn,
    readers.speaker,
    readers.is_subtask,
    readers.readers
from readers
inner join {{ ref('int_participants') }} as participants using (participant_id)
