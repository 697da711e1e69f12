-- Each number in a report, with the place where the transcript first has it.
with reported as (
    select keyed.*, texts.participant_id, texts.task
    from ({{ number_keys(ref('int_numbers')) }}) as keyed
    inner join {{ ref('int_texts') }} as texts using (text_id)
),

spoken as (
    select
        participant_id,
        utterances.task,
        keyed.offers,
        min({
            'step': step, 'turn': utterances.turn, 'speaker': utterances.speaker,
            'source_start': keyed.start_char, 'source_end': keyed.start_char + length(keyed.written)
        }) as earliest,
        bool_or(utterances.speaker = 'assistant') as is_by_model
    from ({{ number_keys(ref('int_utterance_numbers')) }}) as keyed
    inner join {{ ref('int_utterances') }} as utterances using (participant_id, step)
    group by participant_id, utterances.task, keyed.offers
),

traced as (
    select
        reported.participant_id,
        reported.task,
        reported.text_id,
        reported.start_char,
        reported.written,
        bool_or(spoken.is_by_model) as is_by_model,
        unnest(min(spoken.earliest))
    from reported
    left join spoken
        on
            reported.participant_id = spoken.participant_id
            and reported.task = spoken.task
            and reported.seeks = spoken.offers
    group by
        reported.participant_id, reported.task, reported.text_id, reported.start_char,
        reported.written
)

select
    traced.participant_id,
    traced.task,
    traced.text_id,
    traced.start_char,
    traced.written,
    case
        when traced.speaker is null then 'untraced'
        when traced.speaker = 'assistant' then 'copied'
        when traced.is_by_model then 'echoed'
        else 'prompt'
    end as origin,
    traced.turn,
    traced.speaker,
    traced.source_start,
    traced.source_end,
    list_sort(list_distinct(list(passages.subtask_id))) as subtask_ids
from traced
left join {{ ref('int_passages') }} as passages
    on
        traced.participant_id = passages.participant_id
        and traced.turn = passages.turn
        and traced.speaker = 'assistant'
        and traced.source_start < passages.end_char
        and traced.source_end > passages.start_char
group by all
order by traced.text_id, traced.start_char
