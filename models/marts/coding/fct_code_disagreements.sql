select
    participant_id,
    utterances.task,
    turn,
    speaker,
    code,
    codes.coders as given_by,
    list_sort(list_filter(codes.readers, lambda reader: not list_contains(codes.coders, reader)))
        as withheld_by,
    settlements.applies as settled_as,
    utterances.text
from {{ ref('int_shared_codes') }} as codes
inner join {{ ref('int_utterances') }} as utterances using (participant_id, turn, speaker)
left join {{ ref('stg_settlements') }} as settlements using (participant_id, turn, speaker, code)
where codes.cohort is null and len(codes.coders) < len(codes.readers)
order by participant_id, utterances.step, code
