-- Accounts for everyone whose data are incomplete, or beyond the English defaults.
-- A study need not be coded or graded, and then nobody is expected to be.
with coding as (
    select
        participant_id,
        task,
        bool_or(is_subtask and not is_begun and not is_complete) as not_coded,
        bool_or(is_begun and not is_complete) as partly_read,
        bool_or(is_subtask and is_complete) as is_coded
    from {{ ref('int_coding_progress') }}
    semi join {{ ref('stg_codes') }} using (is_subtask)
    group by participant_id, task
),

gaps as (
    select
        profiles.source_row,
        participant_id,
        attempts.task,
        coalesce(attempts.n_turns, 0) = 0 as no_transcript,
        coding.not_coded,
        coding.partly_read,
        coding.is_coded and attempts.n_unread = 0 and attempts.n_response_codes = 0
            as responses_not_coded,
        coalesce(attempts.report_words, 0) = 0 as no_report,
        attempts.report_words between 1 and 19 as short_report,
        attempts.n_graded = 0
        and max(attempts.n_graded) over (partition by attempts.task) > 0 as no_grades,
        profiles.is_unspaced as unspaced_script,
        profiles.is_foreign and not profiles.is_unspaced as few_stop_words
    from {{ ref('int_participant_profiles') }} as profiles
    left join {{ ref('int_attempts') }} as attempts using (participant_id)
    left join coding using (participant_id, task)
),

rules as (
    unpivot gaps
    on columns(* exclude (source_row, participant_id, task))
    into name rule value applies
),

tasks as (
    select
        seed,
        participant_id,
        meaning as task,
        min(source_row) as source_row,
        bool_and(value is null) as is_blank,
        list(meaning) over (partition by seed, participant_id) as all_tasks
    from {{ ref('stg_cells') }}
    where name = 'task'
    group by seed, participant_id, meaning
),

listed as (
    select * from tasks
    where seed = 'attempts'
)

{{ problem_columns() }}

union all by name
select
    rule,
    'participants' as seed,
    source_row,
    participant_id,
    nullif(string_agg(task, ', ' order by task), 'main') as detail
from rules
where applies
group by rule, source_row, participant_id

-- Blank rows that meet nothing in another seed, where named rows meet nothing in this one.
union all by name
select
    'task_left_blank' as rule,
    blank.seed,
    blank.source_row,
    participant_id,
    arg_min(named.task, (named.seed, named.task)) as subject,
    min(named.seed) as detail
from tasks as blank
inner join tasks as named using (participant_id)
where
    blank.is_blank
    and not list_contains(named.all_tasks, 'main')
    and not list_contains(blank.all_tasks, named.task)
group by all

union all by name
select
    'attempt_not_listed' as rule,
    min(seed) as seed,
    arg_min(source_row, seed) as source_row,
    participant_id,
    task as subject
from tasks
anti join listed using (participant_id, task)
where (select bool_or(cells.seed = 'attempts') from {{ ref('stg_cells') }} as cells)
group by participant_id, task

union all by name
select
    'turn_of_two_tasks' as rule,
    'utterances' as seed,
    max(source_row) as source_row,
    participant_id,
    cast(turn as varchar) as subject
from {{ ref('stg_utterances') }}
group by participant_id, turn
having count(distinct task) > 1

union all by name
select 'excluded' as rule, 'participants' as seed, source_row, participant_id, excluded as value
from {{ ref('stg_participants') }}
where excluded is not null

union all by name
select
    'attachment_without_text' as rule,
    'utterances' as seed,
    min(source_row) as source_row,
    participant_id
from {{ ref('stg_utterances') }}
where attached_from is not null and attached is null
group by participant_id

union all by name
select 'no_participants' as rule, 'participants' as seed
where not exists (select 1 from {{ ref('stg_participants') }})
