with subtasks as (
    select text_id, start_char, list(subtask_id order by subtask_id) as subtask_ids
    from {{ ref('int_span_subtasks') }}
    group by text_id, start_char
)

select
    participant_id,
    spans.task,
    text_id,
    start_char,
    spans.end_char,
    spans.n_words,
    spans.origin,
    utterances.turn,
    utterances.speaker,
    spans.source_start,
    spans.source_end,
    case when spans.source_start >= length(utterances.text) then utterances.attached_from end
        as attached_from,
    coalesce(subtasks.subtask_ids, []) as subtask_ids
from {{ ref('int_traces') }} as spans
left join {{ ref('int_utterances') }} as utterances using (participant_id, step)
left join subtasks using (text_id, start_char)
order by text_id, start_char
