select participant_id, task, subtask_id, cast(sum(round(n_words)) as integer) as traced_words
from {{ ref('int_span_subtasks') }}
group by participant_id, task, subtask_id
