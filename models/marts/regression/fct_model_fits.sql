with records as (
    select
        model,
        unnest(fits, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    records.model,
    regressions.formula,
    regressions.filter,
    records.status,
    records.reason,
    records.n_obs,
    records.n_groups,
    records.group_column,
    records.n_dropped,
    records.n_categories,
    records.n_parameters,
    records.log_likelihood,
    records.aic,
    records.bic,
    records.sample_id,
    records.lr_statistic,
    records.lr_distribution,
    records.lr_p_value,
    records.wald_statistic,
    records.wald_df,
    records.wald_p_value,
    records.correlation,
    records.df_t,
    records.quadrature_points,
    records.check_points,
    records.check_change
from records
inner join {{ ref('stg_regressions') }} as regressions on records.model = regressions.model
order by regressions.source_row
