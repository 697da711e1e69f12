with records as (
    select
        model,
        unnest(fits, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    formula,
    "filter",
    role,
    paper_model,
    family,
    level,
    method,
    errors,
    status,
    reason,
    n_obs,
    n_participants,
    n_groups,
    group_column,
    n_dropped,
    n_categories,
    n_parameters,
    log_likelihood,
    aic,
    bic,
    sample_id,
    lr_statistic,
    lr_distribution,
    lr_p_value,
    wald_statistic,
    wald_df,
    wald_distribution,
    wald_p_value,
    correlation,
    df_t,
    quadrature_points,
    check_points,
    check_change
from records
order by place
