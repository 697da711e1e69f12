-- No use is 0. Unknown use, for want of codes or of a report, is null.
with subjects as (
    select participant_id, task, subtask_id from {{ ref('int_subtask_traversal') }}
    union
    select participant_id, task, subtask_id from {{ ref('int_grades') }}
),

coded as (
    select participant_id, task, is_complete from {{ ref('int_coding_progress') }}
    where is_subtask
),

attempts as (
    select
        *,
        case when n_turns = 0 or is_complete then 0 end as no_mention,
        case when report_words > 0 then no_mention end as no_use
    from {{ ref('int_attempts') }}
    inner join {{ ref('int_participants') }} using (participant_id)
    left join coded using (participant_id, task)
)

select
    participant_id,
    task,
    subtask_id,
    attempts.cohort,
    coalesce(traversal.n_mentions, attempts.no_mention) > 0 as in_transcript,
    scores.semantic_raw,
    scores.semantic_se,
    scores.semantic_adjusted,
    scores.semantic_adjusted_se,
    scores.is_exact as semantic_is_exact,
    coalesce(measures.word_overlap, attempts.no_use) as word_overlap,
    coalesce(measures.number_matches, attempts.no_use) as number_matches,
    {% for measure in ['semantic_similarity', 'composite_usage', 'composite_usage_adjusted'] %}
        if(scores.is_exact is null, attempts.no_use, composite.{{ measure }}) as {{ measure }},
    {% endfor %}
    coalesce(traced.traced_words, attempts.no_use) as traced_words,
    origins.ai_share,
    traversal.avg_response_coherence,
    traversal.median_diversity,
    traversal.avg_distance_to_frontier,
    {% for tally in ['n_mentions', 'n_unanswered', 'n_unsolicited'] %}
        coalesce(traversal.{{ tally }}, attempts.no_mention) as {{ tally }},
    {% endfor %}
    traversal.introduced_by,
    {% for grade in grade_names() %}
        grades.{{ sql_name(grade) }},
    {% endfor %}
    coalesce(grades.n_graders, 0) as n_graders
from subjects
inner join attempts using (participant_id, task)
left join {{ ref('fct_report_origins') }} as origins using (participant_id, task)
left join {{ ref('int_subtask_traversal') }} as traversal using (participant_id, task, subtask_id)
left join {{ ref('int_semantic_scores') }} as scores using (participant_id, task, subtask_id)
left join {{ ref('int_usage_measures') }} as measures using (participant_id, task, subtask_id)
left join {{ ref('int_composite_usage') }} as composite using (participant_id, task, subtask_id)
left join {{ ref('int_traced_words') }} as traced using (participant_id, task, subtask_id)
left join {{ ref('int_grades') }} as grades using (participant_id, task, subtask_id)
order by participant_id, task, subtask_id
