select participant_id, task, subtask_id
from {{ ref('int_passages') }}
inner join {{ ref('int_attempts') }} using (participant_id, task)
anti join {{ ref('int_semantic_scores') }} using (participant_id, task, subtask_id)
where report_words > 0
