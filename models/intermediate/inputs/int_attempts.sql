-- Grades lead here, so nothing that leads to the scores or the traces may read this table.
with readings as (
    select * from {{ ref('int_readings') }}
    where is_counted
),

utterances as (
    select
        *,
        (participant_id, turn, speaker) in (
            select (readings.participant_id, readings.turn, readings.speaker) from readings
            where readings.is_subtask
        ) as is_read
    from {{ ref('stg_utterances') }}
),

tallies as (
    select participant_id, task from {{ ref('stg_attempts') }}
    union all by name
    select participant_id, task from {{ ref('stg_grade_sheets') }}
    union all by name
    select
        participant_id,
        task,
        count(distinct turn) as n_turns,
        sum(n_words) filter (speaker = 'user') as prompt_words,
        sum(n_words) filter (speaker = 'assistant') as response_words,
        count(*) filter (not is_read) as n_unread
    from utterances
    group by participant_id, task
    union all by name
    select
        participant_id,
        utterances.task,
        count(distinct row(turn, speaker, code)) as n_codes,
        count(distinct row(turn, speaker, code)) filter (is_subtask) as n_subtask_codes,
        count(distinct row(turn, code)) filter (is_subtask and speaker = 'assistant')
            as n_response_codes
    from {{ ref('stg_codes') }}
    semi join readings using (participant_id, coder)
    inner join utterances using (participant_id, turn, speaker)
    group by participant_id, utterances.task
    union all by name
    select participant_id, task, count(*) as n_documents, sum(n_words) as report_words
    from {{ ref('stg_reports') }}
    group by participant_id, task
    union all by name
    select participant_id, task, count(distinct subtask_id) as n_graded
    from {{ ref('stg_grades') }}
    group by participant_id, task
),

participants as (
    select participant_id, bool_or(excluded is null) as is_included
    from {{ ref('stg_participants') }}
    group by participant_id
),

-- Someone with no data has the study's one task. Among several named ones, they have none.
usual as (
    select
        case
            when count(distinct task) <= 1 then coalesce(min(task), 'main')
            when bool_or(task = 'main') then 'main'
        end as task
    from tallies
    inner join participants using (participant_id)
    where participants.is_included
)

select
    participant_id,
    coalesce(tallies.task, usual.task) as task,
    cast(coalesce(sum(columns({{ attempt_tallies() }})), 0) as integer)
from participants
left join tallies using (participant_id)
cross join usual
where coalesce(tallies.task, usual.task) is not null
group by participant_id, tallies.task, usual.task
