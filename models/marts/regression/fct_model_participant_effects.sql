with records as (
    select
        model,
        unnest(participant_effects, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    group_column,
    group_id,
    term,
    n_obs,
    deviation,
    posterior_sd,
    estimate
from records
