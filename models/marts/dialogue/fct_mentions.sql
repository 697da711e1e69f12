-- Section 5.4.4: the distance to the frontier as it stood before the utterance.
with nearest as (
    select
        participant_id,
        mentions.step,
        mentions.subtask_id,
        min(distances.hops) as hops
    from {{ ref('int_mentions') }} as mentions
    inner join {{ ref('int_frontier') }} as frontier using (participant_id, task)
    inner join {{ ref('int_subtask_distances') }} as distances
        on mentions.subtask_id = distances.from_id and frontier.subtask_id = distances.to_id
    where frontier.entry_step < mentions.step
    group by participant_id, mentions.step, mentions.subtask_id
)

select
    participant_id,
    mentions.task,
    mentions.turn,
    mentions.speaker,
    subtask_id,
    step,
    mentions.attention,
    mentions.cumulative_attention,
    mentions.in_frontier,
    case
        when nearest.hops > 0 or {{ setting('frontier_mentions') }} = 'all' then nearest.hops
    end as distance_to_frontier
from {{ ref('int_mentions') }} as mentions
left join nearest using (participant_id, step, subtask_id)
order by participant_id, step, subtask_id
