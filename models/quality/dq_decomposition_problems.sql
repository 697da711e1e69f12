with subtasks as (
    select * from {{ ref('stg_subtasks') }}
)

select {{ problem('error', 'dependencies',
    "'The subtasks ' || " ~ shown('before_id') ~ " || ' and ' || " ~ shown('after_id') ~ " || ' are not siblings.'",
    "'Put the dependency between their ancestors that share a parent.'", row='dependencies.source_row') }}
from {{ ref('stg_dependencies') }} as dependencies
inner join subtasks as earlier on dependencies.before_id = earlier.subtask_id
inner join subtasks as later on dependencies.after_id = later.subtask_id
where earlier.parent_id is distinct from later.parent_id

union all
select {{ problem('warning', 'subtasks',
    "'The subtask ' || " ~ shown('parent_id') ~ " || ' has only this one child.'",
    "'Merge the two or add a sibling: the extra level lengthens distances.'", row='min(source_row)') }}
from subtasks
where parent_id in (select parents.subtask_id from subtasks as parents)
group by parent_id
having count(*) = 1

union all
select {{ problem('error', 'codebook',
    "'The code ' || " ~ shown('code') ~ " || ' is also a subtask id.'",
    "'Rename it, or delete the row: the codebook is for inductive codes only.'") }}
from {{ ref('stg_codebook') }}
where code in (select subtasks.subtask_id from subtasks)

union all
select
    'error',
    file,
    source_row,
    null,
    'These subtasks form a cycle: ' || array_to_string(subtask_ids, ' > ') || '.',
    'Remove or correct one of the links.'
from {{ ref('stg_cycles') }}
