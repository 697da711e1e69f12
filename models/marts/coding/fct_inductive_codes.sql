-- Someone who is not all read for inductive codes has no rows, and not low counts.
with awaited as (
    select participant_id from {{ ref('int_coding_progress') }}
    where not is_subtask and not is_complete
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
anti join awaited using (participant_id)
group by all
order by participant_id, code
