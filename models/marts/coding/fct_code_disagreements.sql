select
    participant_id,
    utterances.task,
    turn,
    speaker,
    codes.code,
    codes.coders as given_by,
    list_sort(list_filter(codes.readers, lambda reader: not list_contains(codes.coders, reader)))
        as withheld_by,
    utterances.text
from {{ ref('int_shared_codes') }} as codes
inner join {{ ref('int_utterances') }} as utterances using (participant_id, turn, speaker)
where codes.cohort is null and len(codes.coders) < len(codes.readers)
order by participant_id, utterances.step, codes.code
