-- How many of the numbers in each report did the model give first?
select
    participant_id,
    task,
    count(*) as n_numbers,
    count(*) filter (origin = 'copied') as n_from_model,
    count(*) filter (origin in ('echoed', 'prompt')) as n_from_person
from {{ ref('fct_report_numbers') }}
group by participant_id, task
order by participant_id, task
