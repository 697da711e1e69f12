-- An utterance counts once, so each of its blind readers has a share of it.
with suggestions as (
    select * from {{ ref('int_suggestions') }}
    qualify bool_and(is_current) over ()
),

readings as (
    select participant_id, turn, speaker, is_subtask, coder
    from {{ ref('int_readings') }}
    semi join {{ ref('int_participants') }} using (participant_id)
    semi join suggestions using (participant_id, turn, speaker, is_subtask)
    where is_blind
),

utterances as (
    select
        participant_id,
        turn,
        speaker,
        is_subtask,
        count(*) as n_readers,
        count(*) over (partition by participant_id, speaker, is_subtask, count(*) > 1) as n_alike
    from readings
    group by participant_id, turn, speaker, is_subtask
),

votes as (
    select participant_id, turn, speaker, is_subtask, code, coder
    from {{ ref('stg_codes') }}
    semi join readings using (participant_id, turn, speaker, is_subtask, coder)
    union all
    select participant_id, turn, speaker, is_subtask, code, null from suggestions
    where is_chosen
),

cells as (
    select
        participant_id,
        turn,
        speaker,
        is_subtask,
        code,
        count(distinct coder) as n_givers,
        cast(bool_or(coder is null) as integer) as n_chosen
    from votes
    group by participant_id, turn, speaker, is_subtask, code
)

select
    participant_id,
    speaker,
    is_subtask,
    n_readers > 1 as is_double,
    cells.code,
    utterances.n_alike as n_utterances,
    {{ stable_sum('n_givers / n_readers') }} as n_given,
    cast(sum(n_chosen) as double) as n_chosen,
    {{ stable_sum('n_chosen * n_givers / n_readers') }} as n_with_suggestions,
    {{ stable_sum('n_givers * (n_givers - 1) / n_readers / greatest(n_readers - 1, 1)') }}
        as n_with_coders
from utterances
left join cells using (participant_id, turn, speaker, is_subtask)
group by participant_id, speaker, is_subtask, is_double, cells.code, utterances.n_alike
