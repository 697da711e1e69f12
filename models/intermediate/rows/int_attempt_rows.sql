{{ config(post_hook='{{ describe_formula_columns() }}') }}

-- A column of participants.csv keeps its name, even if a measure of attempts has it too.
{% set hidden = formula_columns('is_hidden') | map(attribute='name') | list %}

with attempts as (
    select columns(lambda name: name not in {{ sql_texts(['cohort', 'model_labelled'] + hidden) }})
    from {{ ref('fct_attempts') }}
)

select *  -- noqa: AM04
from {{ ref('int_participant_rows') }}
inner join attempts using (participant_id)
{{ join_formula_tables(['participant_id', 'task']) }}
order by participant_id, task
