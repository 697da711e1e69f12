-- Section 3.4.1: where the two sides of a turn differ, a code may have been overlooked.
select
    participant_id,
    turns.task,
    turn,
    turns.unanswered,
    turns.unsolicited,
    any_value(utterances.text) filter (utterances.speaker = 'user') as prompt,
    any_value(utterances.text) filter (utterances.speaker = 'assistant') as response
from {{ ref('fct_turns') }} as turns
inner join {{ ref('int_utterances') }} as utterances using (participant_id, turn)
where turns.unanswered != [] or turns.unsolicited != []
group by participant_id, turns.task, turn, turns.unanswered, turns.unsolicited
order by participant_id, turn
