-- Which subtasks do people ask about in vain?
with asked as (
    select subtask_id, count(*) as n_asked, count(*) filter (not in_response) as n_unanswered
    from {{ ref('int_turn_subtasks') }}
    where in_prompt
    group by subtask_id
)

select subtask_id, subtasks.name, asked.n_asked, asked.n_unanswered
from asked
inner join {{ ref('dim_subtasks') }} as subtasks using (subtask_id)
where asked.n_unanswered > 0
order by asked.n_unanswered desc, subtask_id asc
