select
    subtask_id as code,
    name,
    true as is_subtask,
    false as is_in_vivo,
    source_row,
    null as column_name
from {{ ref('stg_subtasks') }}
where {{ input_is_sound() }}
union all
select code, name, false, is_in_vivo, source_row, column_name
from {{ ref('int_codebook') }}
