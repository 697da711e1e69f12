-- Applies coder_rule: a code counts once per utterance, however many gave it.
with readings as (
    select
        *,
        count(*) over (partition by participant_id, turn, speaker, is_subtask) as n_readers
    from {{ ref('int_readings') }}
    where is_counted
),

-- One coder's set is taken as they gave it.
settlements as (
    select participant_id, turn, speaker, code, applies
    from {{ ref('stg_settlements') }}
    where {{ setting('coder_rule') }} in ('any', 'majority')
),

stand_ins as (
    select participant_id, turn, speaker, is_subtask from {{ ref('int_labels') }}
    where stands_in
),

-- Each utterance, once for each kind of code that its attempt is complete for.
utterances as (
    select participant_id, task, said.turn, said.speaker, said.step, progress.is_subtask
    from {{ ref('int_utterances') }} as said
    inner join {{ ref('int_coding_progress') }} as progress using (participant_id, task)
    where progress.is_complete
)

select
    participant_id,
    utterances.task,
    turn,
    speaker,
    code,
    utterances.step,
    is_subtask,
    list_sort(list(distinct coder)) as coders
from {{ ref('stg_codes') }}
inner join readings using (participant_id, turn, speaker, coder, is_subtask)
inner join utterances using (participant_id, turn, speaker, is_subtask)
left join settlements using (participant_id, turn, speaker, code)
anti join stand_ins using (participant_id, turn, speaker, is_subtask)
group by all
having
    coalesce(
        bool_or(settlements.applies),
        {{ setting('coder_rule') }} != 'majority' or count(distinct coder) > max(n_readers) / 2
    )

union all
select distinct
    participant_id,
    utterances.task,
    turn,
    speaker,
    suggestions.code,
    utterances.step,
    is_subtask,
    ['(suggested)'] as coders
from {{ ref('int_suggestions') }} as suggestions
semi join stand_ins using (participant_id, turn, speaker, is_subtask)
inner join utterances using (participant_id, turn, speaker, is_subtask)
where suggestions.is_chosen
