select participant_id, subtask_id, cast(sum(round(n_words)) as integer) as traced_words
from {{ ref('int_span_subtasks') }}
group by participant_id, subtask_id
