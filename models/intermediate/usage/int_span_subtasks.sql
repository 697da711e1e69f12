-- A span's words are shared out evenly over the characters of its source.
select
    spans.text_id,
    spans.start_char,
    spans.participant_id,
    spans.task,
    passages.subtask_id,
    spans.n_words * sum(
        least(spans.source_end, passages.end_char)
        - greatest(spans.source_start, passages.start_char)
    ) / (spans.source_end - spans.source_start) as n_words
from {{ ref('int_traces') }} as spans
inner join {{ ref('int_utterances') }} using (participant_id, step)
inner join {{ ref('int_passages') }} as passages using (participant_id, turn)
where
    spans.origin in ('copied', 'paraphrased')
    and spans.source_start < passages.end_char
    and passages.start_char < spans.source_end
group by
    spans.text_id, spans.start_char, spans.participant_id, spans.task, passages.subtask_id,
    spans.n_words, spans.source_start, spans.source_end
