with records as (
    select
        model,
        unnest(predictions, recursive := true)
    from {{ ref('int_model_results') }}
)

select
    model,
    variable,
    value,
    category,
    probability,
    std_error,
    ci_low,
    ci_high
from records
