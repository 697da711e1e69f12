-- Applies coder_rule: a code counts once per utterance, however many gave it.
with readings as (
    select
        *,
        count(*) over (partition by participant_id, turn, speaker, is_subtask) as n_readers
    from {{ ref('int_readings') }}
    where is_counted
)

select
    participant_id,
    utterances.task,
    turn,
    speaker,
    codes.code,
    utterances.step,
    is_subtask,
    list_sort(list(distinct coder)) as coders
from {{ ref('stg_codes') }} as codes
inner join readings using (participant_id, turn, speaker, coder, is_subtask)
inner join {{ ref('int_utterances') }} as utterances using (participant_id, turn, speaker)
group by all
having {{ setting('coder_rule') }} != 'majority' or count(distinct coder) > max(n_readers) / 2
