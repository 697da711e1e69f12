{{ config(post_hook='{{ describe_formula_columns() }}') }}

{% set longest_pause_minutes = 60 %}

with means as (
    select
        {% for name in described_columns('fct_attempts') if name.startswith('mean_') %}
            {{ stable_avg('cast(' ~ name[5:] ~ ' as double)') }} as {{ name }},
        {% endfor %}
        {% for grade in grade_names() %}
            avg({{ sql_name(grade) }}) as {{ sql_name('mean_' ~ grade) }},
        {% endfor %}
        participant_id,
        task
    from {{ ref('fct_participant_subtasks') }}
    group by participant_id, task
),

pauses as (
    select
        participant_id,
        task,
        turn,
        sent_at,
        date_diff(
            'millisecond',
            lag(sent_at) over (partition by participant_id, task order by sent_at), sent_at
        ) as pause
    from {{ ref('fct_utterances') }}
),

-- With a turn that has no time, the sum would be too small.
timing as (
    select
        participant_id,
        task,
        sum(pause) filter (pause between 1 and {{ longest_pause_minutes }} * 60000) / 60000
            as minutes_on_task
    from pauses
    group by participant_id, task
    having count(distinct turn) filter (sent_at is not null) = count(distinct turn)
),

-- No transcript has no codes. One that is not all read for inductive codes has no count.
countable as (
    select participant_id, task from {{ ref('int_coding_progress') }}
    where is_complete and not is_subtask
    union all
    select participant_id, task from {{ ref('int_attempts') }}
    where n_turns = 0
),

-- A code may quote a participant, and dbt logs this query, so it names only the columns.
codes as (
    -- noqa: disable=LT02
    select
        {% for column in formula_columns("source = 'codebook'") %}
            count(*) filter (column_name = {{ sql_text(column.name) }}) as {{ column.name }},
        {% endfor %}
        participant_id,
        task
    -- noqa: enable=LT02
    from countable
    left join {{ ref('int_codes') }} using (participant_id, task)
    left join {{ ref('int_codebook') }} using (code)
    group by participant_id, task
),

covariates as (
    {{ covariates('attempts', ['participant_id', 'task']) }}
),

counts as (
    select
        participant_id,
        task,
        participants.cohort,
        origins.* exclude (participant_id, task, n_words),
        attempts.n_turns,
        attempts.prompt_words,
        attempts.response_words,
        attempts.report_words
    from {{ ref('int_attempts') }} as attempts
    inner join {{ ref('int_participants') }} as participants using (participant_id)
    inner join {{ ref('fct_report_origins') }} as origins using (participant_id, task)
)

select *  -- noqa: AM04
from counts
left join timing using (participant_id, task)
left join means using (participant_id, task)
left join codes using (participant_id, task)
left join covariates using (participant_id, task)
order by participant_id, task
