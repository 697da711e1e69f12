select
    _row as source_row,
    participant_id,
    {{ whole_number('turn') }} as turn,
    lower(speaker) as speaker,
    code,
    code in (select subtasks.subtask_id from {{ ref('stg_subtasks') }} as subtasks) as is_subtask,
    coalesce(coder, '(unnamed)') as coder,
    quote,
    {{ whole_number('quote_start') }} as quote_start,
    coalesce(atwork_yes_or_no(blind), false) as is_blind
from {{ seed_rows('codes') }}
