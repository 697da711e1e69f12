select
    participant_id,
    subtask_id,
    min(step) as entry_step,
    min(turn) as entry_turn
from {{ ref('int_mentions') }}
where in_frontier
group by participant_id, subtask_id
