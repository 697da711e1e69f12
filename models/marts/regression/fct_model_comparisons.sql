with records as (
    select
        model,
        unnest(comparisons, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    reduced_model,
    n_obs,
    n_rows_set_aside,
    log_likelihood,
    reduced_log_likelihood,
    aic,
    reduced_aic,
    bic,
    reduced_bic,
    statistic,
    df,
    distribution,
    p_value,
    reason
from records
