{{ config(post_hook='{{ describe_formula_columns() }}') }}

with attempts as (
    select * exclude (cohort, ai_share) from {{ ref('int_attempt_rows') }}
)

select *  -- noqa: AM04
from {{ ref('fct_participant_subtasks') }}
inner join attempts using (participant_id, task)
{{ join_formula_tables(['participant_id', 'task', 'subtask_id']) }}
order by participant_id, task, subtask_id
