with records as (
    select
        model,
        unnest(dropped_rows, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    step,
    stage,
    cause,
    n_dropped,
    n_remaining
from records
