select parent_id as from_id, subtask_id as to_id, 'hierarchy' as kind
from {{ ref('stg_subtasks') }}
where {{ input_is_sound() }}
union all
select distinct before_id, after_id, 'dependency'
from {{ ref('stg_dependencies') }}
