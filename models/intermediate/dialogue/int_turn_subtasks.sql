select
    participant_id,
    task,
    turn,
    subtask_id,
    bool_or(speaker = 'user') as in_prompt,
    bool_or(speaker = 'assistant') as in_response
from {{ ref('int_mentions') }}
group by participant_id, task, turn, subtask_id
