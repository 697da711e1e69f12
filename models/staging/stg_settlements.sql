select
    _row as source_row,
    participant_id,
    {{ whole_number('turn') }} as turn,
    lower(speaker) as speaker,
    code,
    atwork_yes_or_no(applies) as applies,
    settled_by
from {{ seed_rows('settlements') }}
