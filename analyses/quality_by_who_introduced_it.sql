-- Is work better on subtasks that the person raised, or on those that the model did?
select
    coalesce(introduced_by, 'not mentioned') as first_speaker,
    count(output_quality) as n_graded,
    avg(output_quality) as mean_quality
from {{ ref('fct_participant_subtasks') }}
where completeness >= 1 and in_transcript is not null
group by first_speaker
order by first_speaker
