-- Section 4.1.3: the places in a report that hold a value of a subtask's passages.
-- A passage's numbers are read in its whole response, since a quote may cut through a formula.
with offered as (
    select distinct participant_id, passages.task, passages.subtask_id, numbers.offers
    from ({{ number_keys(ref('int_utterance_numbers')) }}) as numbers
    inner join {{ ref('int_utterances') }} as utterances using (participant_id, step)
    inner join {{ ref('int_passages') }} as passages using (participant_id, turn)
    where
        utterances.speaker = 'assistant'
        and numbers.start_char < passages.end_char
        and passages.start_char < numbers.start_char + length(numbers.written)
)

select distinct
    texts.participant_id,
    texts.task,
    offered.subtask_id,
    text_id,
    reported.start_char,
    reported.written
from ({{ number_keys(ref('int_numbers')) }}) as reported
inner join {{ ref('int_texts') }} as texts using (text_id)
inner join offered
    on
        texts.participant_id = offered.participant_id
        and texts.task = offered.task
        and reported.seeks = offered.offers
