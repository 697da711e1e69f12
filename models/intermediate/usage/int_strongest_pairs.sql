select participant_id, subtask_id, unnest(strongest, recursive := true)
from {{ ref('int_semantic_scores') }}
