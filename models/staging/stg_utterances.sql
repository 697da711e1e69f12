select
    _row as source_row,
    participant_id,
    coalesce(task, 'main') as task,
    {{ whole_number('turn') }} as turn,
    lower(speaker) as speaker,
    conversation_id,
    sent_at,
    coalesce(text, '') as text,
    coalesce(len({{ words('text') }}), 0) as n_words,
    attached,
    attached_from
from {{ seed_rows('utterances') }}
