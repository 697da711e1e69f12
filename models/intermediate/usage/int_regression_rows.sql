-- depends_on: {{ ref('int_covariates') }}
{% set facts = ref('fct_participant_subtasks') %}
{% set built = execute and load_relation(facts) %}
{% set covariates = run_query(
    'select covariate, count(number) = count(*) from ' ~ ref('int_covariates')
    ~ ' group by all order by all'
) if built else [] %}

with covariates as (
    -- noqa: disable=LT02
    select
        {% for name, is_number in covariates %}
            any_value({{ 'number' if is_number else 'answer' }})
            filter (covariate = {{ sql_text(name) }}) as {{ sql_name(name) }},
        {% endfor %}
        participant_id
    -- noqa: enable=LT02
    from {{ ref('int_covariates') }}
    group by participant_id
)

select *  -- noqa: AM04
from {{ facts }}
left join covariates using (participant_id)
order by participant_id, subtask_id
