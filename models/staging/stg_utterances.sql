select
    _row as source_row,
    participant_id,
    {{ whole_number('turn') }} as turn,
    lower(speaker) as speaker,
    conversation_id,
    sent_at,
    coalesce(text, '') as text,
    attached,
    attached_from
from {{ seed_rows('utterances') }}
