select
    _row as source_row,
    participant_id,
    {{ whole_number('turn') }} as turn,
    lower(speaker) as speaker,
    conversation_id,
    coalesce(text, '') as text
from {{ seed_rows('utterances') }}
