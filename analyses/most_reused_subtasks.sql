-- On which subtasks do the model's words reach the reports?
select
    subtask_id,
    subtasks.name,
    count(distinct facts.participant_id) as n_participants,
    sum(facts.traced_words) as traced_words
from {{ ref('fct_participant_subtasks') }} as facts
inner join {{ ref('dim_subtasks') }} as subtasks using (subtask_id)
where facts.traced_words > 0
group by subtask_id, subtasks.name
order by traced_words desc, subtask_id asc
