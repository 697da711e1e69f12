-- Eq. 14: diversity is the mean distance over the pairs of all that a turn mentions.
with topics as (
    select * from {{ ref('int_turn_subtasks') }}
),

turns as (
    select
        participant_id,
        task,
        turn,
        bool_or(speaker = 'user') as has_prompt,
        bool_or(speaker = 'assistant') as has_response
    from {{ ref('int_utterances') }}
    group by participant_id, task, turn
),

differences as (
    select
        participant_id,
        turn,
        list(subtask_id order by subtask_id) filter (not in_response) as unanswered,
        list(subtask_id order by subtask_id) filter (not in_prompt) as unsolicited
    from topics
    group by participant_id, turn
),

spread as (
    select
        participant_id,
        turn,
        coalesce(avg(distances.hops) filter (one.subtask_id < other.subtask_id), 0) as diversity,
        avg(distances.hops) filter (one.in_prompt and other.in_response) as cross_diversity
    from topics as one
    inner join topics as other using (participant_id, turn)
    inner join {{ ref('int_subtask_distances') }} as distances
        on one.subtask_id = distances.from_id and other.subtask_id = distances.to_id
    group by participant_id, turn
)

select
    participant_id,
    turns.task,
    turn,
    turns.has_prompt,
    turns.has_response,
    coalesce(differences.unanswered, []) as unanswered,
    coalesce(differences.unsolicited, []) as unsolicited,
    spread.diversity,
    spread.cross_diversity
from turns
left join differences using (participant_id, turn)
left join spread using (participant_id, turn)
order by participant_id, turn
