{{ config(post_hook='{{ describe_formula_columns() }}') }}

with participants as (
    select participant_id, cohort from {{ ref('int_participants') }}
),

covariates as (
    {{ covariates('participants', ['participant_id']) }}
)

select *  -- noqa: AM04
from participants
left join covariates using (participant_id)
{{ join_formula_tables(['participant_id']) }}
order by participant_id
