-- Each utterance stands twice: under its cohort, and under null for the whole study.
with readers as (
    select participant_id, turn, speaker, list(coder order by coder) as readers
    from {{ ref('stg_readings') }}
    group by participant_id, turn, speaker
    having count(*) > 1
)

select
    unnest([participants.cohort, null]) as cohort,
    participant_id,
    readers.turn,
    readers.speaker,
    readers.readers
from readers
inner join {{ ref('int_participants') }} as participants using (participant_id)
