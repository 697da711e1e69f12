select
    codes.code,
    mentions.subtask_id,
    count(*) as n_utterances,
    count(distinct participant_id) as n_participants
from {{ ref('int_codes') }} as codes
inner join {{ ref('int_mentions') }} as mentions using (participant_id, step)
where not codes.is_subtask
group by codes.code, mentions.subtask_id
order by codes.code, mentions.subtask_id
