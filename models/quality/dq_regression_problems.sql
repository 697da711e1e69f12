-- A faulty model stops no build, but should be known before the scoring, and not after it.
{% set measures = described_columns('fct_participant_subtasks') %}
{% set texts = measures.values() | selectattr('data_type') | map(attribute='name') %}

with columns_seen as (
    select name, list_contains({{ sql_texts(texts) }}, name) as is_text
    from unnest({{ sql_texts(measures) }}) as measures (name)
    union all
    select covariate, count(number) < count(*)
    from {{ ref('int_covariates') }}
    group by covariate
),

names as (
    select list(name) as every, list(name) filter (is_text) as texts from columns_seen
),

faults as (
    select
        regressions.source_row,
        regressions.model,
        atwork_regression_fault(
            regressions.formula, coalesce(regressions."filter", ''), names.every, names.texts
        ) as fault
    from {{ ref('stg_regressions') }} as regressions
    cross join names
)

{{ problem_columns() }}

union all by name
select
    'faulty_regression' as rule,
    'regressions' as seed,
    source_row,
    model as subject,
    fault as detail
from faults
where fault is not null
