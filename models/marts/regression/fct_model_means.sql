with records as (
    select
        model,
        unnest(means, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    variable,
    level,
    estimate,
    std_error,
    df,
    ci_low,
    ci_high
from records
