-- Eq. 12-13: an utterance splits one unit of attention among its subtasks.
with shares as (
    select
        participant_id,
        task,
        turn,
        speaker,
        code as subtask_id,
        step,
        1 / count(*) over (partition by participant_id, step) as attention
    from {{ ref('int_codes') }}
    where is_subtask
)

select
    participant_id,
    task,
    turn,
    speaker,
    subtask_id,
    step,
    attention,
    -- Rounded, so that seven shares of 1/28 reach 0.25.
    round(sum(attention) over (partition by participant_id, task, subtask_id order by step), 11)
        as cumulative_attention,
    cumulative_attention >= round({{ setting('attention_threshold') }}, 11) as in_frontier
from shares
