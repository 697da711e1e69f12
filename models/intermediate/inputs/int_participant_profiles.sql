with totals as (
    select participant_id, sum(columns(* exclude (participant_id, task)))
    from {{ ref('int_attempts') }}
    group by participant_id
),

grading as (
    select
        participant_id,
        avg(level) filter (grade = 'completeness') as mean_completeness,
        avg(level) filter (grade = 'output_quality') as mean_quality
    from {{ ref('stg_grades') }}
    group by participant_id
)

select
    participants.source_row,
    participant_id,
    participants.cohort,
    participants.excluded,
    {% for tally in attempt_tallies() %}
        cast(coalesce(totals.{{ tally }}, 0) as integer) as {{ tally }},
    {% endfor %}
    if(totals.n_unread = 0, nullif(totals.n_codes, 0) / totals.n_turns, null) as codes_per_turn,
    grading.mean_completeness,
    grading.mean_quality,
    coalesce(languages.is_unspaced, false) as is_unspaced,
    coalesce(languages.is_foreign, false) as is_foreign
from {{ ref('stg_participants') }} as participants
left join totals using (participant_id)
left join grading using (participant_id)
left join {{ ref('int_languages') }} as languages using (participant_id)
