select participant_id, subtask_id
from {{ ref('int_passages') }}
anti join {{ ref('int_semantic_scores') }} using (participant_id, subtask_id)
semi join (select * from {{ ref('int_participants') }} where has_report) using (participant_id)
