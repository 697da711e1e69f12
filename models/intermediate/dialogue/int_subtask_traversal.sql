with responses as (
    select * from {{ ref('fct_utterances') }}
    where speaker = 'assistant'
),

by_turn as (
    select
        participant_id,
        task,
        topics.subtask_id,
        {{ stable_avg('responses.coherence') }} as avg_response_coherence,
        median(turns.diversity) as median_diversity,
        count(*) filter (not topics.in_response) as n_unanswered,
        count(*) filter (not topics.in_prompt) as n_unsolicited
    from {{ ref('int_turn_subtasks') }} as topics
    inner join {{ ref('fct_turns') }} as turns using (participant_id, task, turn)
    left join responses using (participant_id, task, turn)
    group by participant_id, task, topics.subtask_id
),

by_mention as (
    select
        participant_id,
        task,
        subtask_id,
        count(*) as n_mentions,
        avg(distance_to_frontier) as avg_distance_to_frontier,
        arg_min(speaker, step) as introduced_by
    from {{ ref('fct_mentions') }}
    group by participant_id, task, subtask_id
)

select
    participant_id,
    task,
    subtask_id,
    by_mention.n_mentions,
    by_turn.avg_response_coherence,
    by_turn.median_diversity,
    by_mention.avg_distance_to_frontier,
    by_turn.n_unanswered,
    by_turn.n_unsolicited,
    by_mention.introduced_by
from by_turn
inner join by_mention using (participant_id, task, subtask_id)
