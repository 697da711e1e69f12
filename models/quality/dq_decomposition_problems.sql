with subtasks as (
    select * from {{ ref('stg_subtasks') }}
)

{{ problem_columns() }}

union all by name
select
    'dependency_of_non_siblings' as rule,
    'dependencies' as seed,
    dependencies.source_row,
    dependencies.before_id as subject,
    dependencies.after_id as detail
from {{ ref('stg_dependencies') }} as dependencies
inner join subtasks as earlier on dependencies.before_id = earlier.subtask_id
inner join subtasks as later on dependencies.after_id = later.subtask_id
where earlier.parent_id is distinct from later.parent_id

union all by name
select 'only_child' as rule, 'subtasks' as seed, min(source_row) as source_row, parent_id as subject
from subtasks
where parent_id in (select parents.subtask_id from subtasks as parents)
group by parent_id
having count(*) = 1

union all by name
select 'code_is_a_subtask' as rule, 'codebook' as seed, source_row, code as value
from {{ ref('stg_codebook') }}
where code in (select subtasks.subtask_id from subtasks)

union all by name
select 'cycle' as rule, seed, source_row, array_to_string(subtask_ids, ' > ') as subject
from {{ ref('dq_cycles') }}
