select participant_id, task, subtask_id, unnest(strongest, recursive := true)
from {{ ref('int_semantic_scores') }}
