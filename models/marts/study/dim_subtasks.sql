with recursive tree as (
    select subtask_id, [subtask_id] as lineage, [source_row] as place
    from {{ ref('stg_subtasks') }}
    where parent_id is null and {{ input_is_sound() }}
    union all
    select
        children.subtask_id,
        list_append(tree.lineage, children.subtask_id),
        list_append(tree.place, children.source_row)
    from {{ ref('stg_subtasks') }} as children
    inner join tree on children.parent_id = tree.subtask_id
),

roots as (
    select count(*) as n_roots from tree
    where len(lineage) = 1
)

select
    subtask_id,
    subtasks.parent_id,
    subtasks.name,
    len(tree.lineage) - 1 as depth,
    -- Under a single root, the phases are its children.
    coalesce(tree.lineage[if(roots.n_roots = 1, 2, 1)], subtask_id) as phase_id,
    subtask_id not in (
        select children.parent_id from {{ ref('stg_subtasks') }} as children
        where children.parent_id is not null
    ) as is_leaf,
    row_number() over (order by tree.place) as outline_order
from tree
inner join {{ ref('stg_subtasks') }} as subtasks using (subtask_id)
cross join roots
order by outline_order
