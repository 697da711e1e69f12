-- Someone whom nobody read for inductive codes has no rows, and not zeros.
with readings as (
    select participant_id from {{ ref('int_readings') }}
    where is_counted and not is_subtask
    union
    select participant_id from {{ ref('int_labels') }}
    where stands_in and not is_subtask
)

select
    participants.cohort,
    participant_id,
    code,
    codebook.name,
    count(codes.step) as n_utterances
from {{ ref('int_participants') }} as participants
cross join {{ ref('stg_codebook') }} as codebook
left join {{ ref('int_codes') }} as codes using (participant_id, code)
where
    participant_id in (select readings.participant_id from readings)
    or participant_id not in (
        select utterances.participant_id from {{ ref('int_utterances') }} as utterances
    )
group by all
order by participant_id, code
