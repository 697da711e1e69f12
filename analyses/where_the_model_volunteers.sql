-- In which phases does the model raise subtasks that nobody asked about?
select
    phases.name as phase,
    count(*) as n_response_mentions,
    count(*) filter (not topics.in_prompt) / count(*) as unsolicited_share
from {{ ref('int_turn_subtasks') }} as topics
inner join {{ ref('dim_subtasks') }} as subtasks using (subtask_id)
inner join {{ ref('dim_subtasks') }} as phases on subtasks.phase_id = phases.subtask_id
where topics.in_response
group by phases.subtask_id, phases.name
order by unsolicited_share desc, phase asc
