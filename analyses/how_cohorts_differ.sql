-- How do cohorts differ? Each participant counts once, however many subtasks they have.
with people as (
    select
        participant_id,
        avg(composite_usage) filter (in_transcript) as mean_usage,
        avg(output_quality) filter (completeness >= 1) as mean_quality
    from {{ ref('fct_participant_subtasks') }}
    group by participant_id
),

origins as (
    select participant_id, avg(ai_share) as ai_share
    from {{ ref('fct_attempts') }}
    group by participant_id
)

select
    participants.cohort,
    count(*) as n_participants,
    median(participants.n_turns) as median_turns,
    avg(origins.ai_share) as mean_ai_share,
    avg(people.mean_usage) as mean_usage,
    avg(people.mean_quality) as mean_quality
from {{ ref('dim_participants') }} as participants
left join origins using (participant_id)
left join people using (participant_id)
group by participants.cohort
order by participants.cohort
