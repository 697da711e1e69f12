select participant_id, subtask_id
from {{ ref('int_passages') }}
inner join {{ ref('int_participants') }} using (participant_id)
anti join {{ ref('int_semantic_scores') }} using (participant_id, subtask_id)
where has_report
