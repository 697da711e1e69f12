with records as (
    select
        model,
        unnest(terms, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    term,
    term_order,
    kind,
    estimate,
    std_error,
    z,
    p_value,
    ci_low,
    ci_high,
    df,
    p_value_t,
    ci_low_t,
    ci_high_t,
    odds_ratio,
    odds_ratio_low,
    odds_ratio_high,
    slope_low,
    slope_high,
    slope_odds_ratio_low,
    slope_odds_ratio_high,
    bootstrap_replicates,
    bootstrap_std_error,
    bootstrap_ci_low,
    bootstrap_ci_high
from records
