-- Section 4.1.3: the places in a report that hold a value of a subtask's passages.
with numbers as (
    select
        keyed.*,
        texts.participant_id,
        texts.subtask_id,
        texts.side
    from ({{ number_keys(ref('int_numbers')) }}) as keyed
    inner join {{ ref('int_texts') }} as texts using (text_id)
),

offered as (
    select distinct participant_id, subtask_id, offers from numbers
    where side = 'passage'
)

select distinct
    reported.participant_id,
    offered.subtask_id,
    reported.text_id,
    reported.start_char,
    reported.written
from numbers as reported
inner join offered
    on reported.participant_id = offered.participant_id and reported.seeks = offered.offers
where reported.side = 'report'
