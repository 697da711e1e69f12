select
    participants.cohort,
    participant_id,
    code,
    codebook.name,
    count(codes.step) as n_utterances
from {{ ref('int_participants') }} as participants
cross join {{ ref('stg_codebook') }} as codebook
left join {{ ref('int_codes') }} as codes using (participant_id, code)
where not participants.awaits_coding
group by all
order by participant_id, code
