-- What grades go with little and with much use of the model's text?
with ranked as (
    select
        *,
        ntile(4) over (order by composite_usage, participant_id, task, subtask_id) as usage_quartile
    from {{ ref('fct_participant_subtasks') }}
    where in_transcript and completeness >= 1 and composite_usage is not null
)

select usage_quartile, count(output_quality) as n_graded, avg(output_quality) as mean_quality
from ranked
group by usage_quartile
order by usage_quartile
