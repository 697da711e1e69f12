select participant_id, turn, speaker
from {{ ref('fct_mentions') }}
group by participant_id, turn, speaker
having abs(sum(attention) - 1) > 1e-9
