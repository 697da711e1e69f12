-- A faulty model stops no build, but should be known before the scoring, and not after it.
with names as (
    select list(name order by name) as every, list(name order by name) filter (is_text) as texts
    from {{ ref('int_formula_columns') }}
    where not is_hidden
),

faults as (
    select
        regressions.source_row,
        regressions.model,
        atwork_regression_fault(
            regressions.formula, coalesce(regressions."filter", ''),
            coalesce(regressions.family, ''), names.every, names.texts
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
where
    fault is not null
    -- The columns of the analyst's own models are not known until those are built.
    and (
        {{ setting('formula_tables') }} = []
        or not regexp_matches(fault, 'no column named|Referenced column')
    )
