-- Applies coder_rule: a code counts once per utterance, however many gave it.
with readings as (
    select
        *,
        count(*) over (partition by participant_id, turn, speaker) as n_readers
    from {{ ref('stg_readings') }}
    where is_counted
)

select
    participant_id,
    turn,
    speaker,
    codes.code,
    utterances.step,
    codes.code in (
        select subtasks.subtask_id from {{ ref('stg_subtasks') }} as subtasks
    ) as is_subtask,
    list_sort(list(distinct coder)) as coders
from {{ ref('stg_codes') }} as codes
inner join readings using (participant_id, turn, speaker, coder)
inner join {{ ref('int_utterances') }} as utterances using (participant_id, turn, speaker)
group by all
having {{ setting('coder_rule') }} != 'majority' or count(distinct coder) > max(n_readers) / 2
