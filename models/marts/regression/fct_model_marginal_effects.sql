with records as (
    select
        model,
        unnest(marginal_effects, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    variable,
    contrast,
    category,
    effect,
    std_error,
    ci_low,
    ci_high
from records
