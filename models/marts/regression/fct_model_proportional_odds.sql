with records as (
    select
        model,
        unnest(proportional_odds, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    term,
    statistic,
    df,
    p_value,
    reason
from records
