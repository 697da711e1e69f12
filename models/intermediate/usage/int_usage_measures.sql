with words as (
    select participant_id, task, subtask_id, count(*) as word_overlap
    from {{ ref('int_shared_words') }}
    group by participant_id, task, subtask_id
),

numbers as (
    select participant_id, task, subtask_id, count(*) as number_matches
    from {{ ref('int_number_matches') }}
    group by participant_id, task, subtask_id
)

select
    participant_id,
    task,
    subtask_id,
    participants.is_reference,
    scores.semantic_raw,
    scores.semantic_adjusted,
    coalesce(words.word_overlap, 0) as word_overlap,
    coalesce(numbers.number_matches, 0) as number_matches
from {{ ref('int_semantic_scores') }} as scores
inner join {{ ref('int_participants') }} as participants using (participant_id)
left join words using (participant_id, task, subtask_id)
left join numbers using (participant_id, task, subtask_id)
