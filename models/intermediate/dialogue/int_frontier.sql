select
    participant_id,
    task,
    subtask_id,
    min(step) as entry_step,
    arg_min(turn, step) as entry_turn
from {{ ref('int_mentions') }}
where in_frontier
group by participant_id, task, subtask_id
