select
    _row as source_row,
    coder,
    participant_id,
    {{ whole_number('first_turn') }} as first_turn,
    {{ whole_number('last_turn') }} as last_turn,
    lower(speaker) as speaker,
    coalesce(atwork_yes_or_no(blind), false) as is_blind
from {{ seed_rows('coverage') }}
