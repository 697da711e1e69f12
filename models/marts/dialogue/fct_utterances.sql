-- Eq. 11: coherence is the mean distance over the pairs of an utterance's subtasks.
with coded as (
    select
        participant_id,
        step,
        count(distinct one.subtask_id) as n_subtasks,
        coalesce(avg(distances.hops) filter (one.subtask_id < other.subtask_id), 0) as coherence
    from {{ ref('int_mentions') }} as one
    inner join {{ ref('int_mentions') }} as other using (participant_id, step)
    inner join {{ ref('int_subtask_distances') }} as distances
        on one.subtask_id = distances.from_id and other.subtask_id = distances.to_id
    group by participant_id, step
)

select
    participant_id,
    utterances.task,
    utterances.turn,
    utterances.speaker,
    step,
    utterances.conversation_id,
    utterances.sent_at,
    len({{ words('utterances.text') }}) as n_words,
    coalesce(coded.n_subtasks, 0) as n_subtasks,
    coded.coherence
from {{ ref('int_utterances') }} as utterances
left join coded using (participant_id, step)
order by participant_id, step
