select
    participant_id,
    turn,
    speaker,
    row_number() over (partition by participant_id order by turn, speaker = 'assistant') as step,
    conversation_id,
    text
from {{ ref('stg_utterances') }}
semi join {{ ref('int_participants') }} using (participant_id)
