with records as (
    select
        model,
        unnest(leave_one_out, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    model,
    group_id,
    term,
    estimate,
    std_error,
    p_value,
    p_value_t,
    method,
    reason
from records
