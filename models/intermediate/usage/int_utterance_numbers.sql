select participant_id, step, unnest(atwork_numbers(traced_text), recursive := true)
from {{ ref('int_utterances') }}
