-- What is unread would count as having no codes, so only a complete attempt's codes are measured.
with kinds as (
    select unnest([true, false]) as is_subtask
),

readings as (
    select distinct participant_id, turn, speaker, is_subtask from {{ ref('int_readings') }}
    where is_counted
),

stand_ins as (
    select participant_id, turn, speaker, is_subtask from {{ ref('int_labels') }}
    where stands_in
)

select
    participant_id,
    utterances.task,
    is_subtask,
    count(readings.turn) > 0 as is_begun,
    count(coalesce(readings.turn, stand_ins.turn)) = count(*) as is_complete
from {{ ref('stg_utterances') }} as utterances
cross join kinds
left join readings using (participant_id, turn, speaker, is_subtask)
left join stand_ins using (participant_id, turn, speaker, is_subtask)
group by participant_id, utterances.task, is_subtask
