{{ config(post_hook='{{ start_relabelling() }}') }}

with kinds as (
    select distinct true as is_subtask, 'subtask' as kind from {{ ref('stg_subtasks') }}
    union all
    select distinct false, 'inductive' from {{ ref('stg_codebook') }}
),

included as (
    select participant_id from {{ ref('stg_participants') }}
    where excluded is null and {{ setting('use_suggestions') }}
),

utterances as (
    select participant_id, turn, speaker, count(*) over (partition by participant_id) as n_said
    from {{ ref('stg_utterances') }}
    semi join included using (participant_id)
    group by participant_id, turn, speaker
),

blind as (
    select participant_id, readings.is_subtask
    from {{ ref('int_readings') }} as readings
    inner join utterances using (participant_id, turn, speaker)
    where readings.is_counted and readings.is_blind
    group by participant_id, readings.is_subtask, readings.coder, utterances.n_said
    having count(*) = utterances.n_said
),

labels as (
    select
        participant_id,
        turn,
        speaker,
        is_subtask,
        kinds.kind,
        count(readings.coder) = 0 as stands_in,
        count(blind.participant_id) > 0 as is_blind
    from utterances
    cross join kinds
    left join {{ ref('int_readings') }} as readings
        using (participant_id, turn, speaker, is_subtask)
    left join blind using (participant_id, is_subtask)
    group by participant_id, turn, speaker, is_subtask, kinds.kind
)

select
    participant_id,
    turn,
    speaker,
    is_subtask,
    kind,
    stands_in,
    is_blind,
    -- Scoring everyone's suggestions takes time, which only a correction repays.
    bool_or(stands_in) over own_kind
    and count(distinct participant_id) filter (is_blind) over own_kind >= atwork_fewest_blind()
        as is_relabelled
from labels
window own_kind as (partition by kind)
