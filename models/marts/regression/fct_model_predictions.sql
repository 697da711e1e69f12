with records as (
    select
        model,
        unnest(predictions, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    variable,
    value,
    category,
    probability,
    mean,
    std_error,
    ci_low,
    ci_high
from records
