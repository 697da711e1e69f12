with records as (
    select
        model,
        unnest(contrasts, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    variable,
    level,
    base_level,
    estimate,
    std_error,
    df,
    ci_low,
    ci_high,
    p_value,
    p_holm,
    effect_size
from records
