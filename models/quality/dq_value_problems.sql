-- Settings, grades, covariates, times, and texts past the limits.
with setting_problems as (
    select unnest(problems, recursive := true) from {{ ref('stg_settings') }}
),

names as (
    select seed, name, value, min(source_row) as source_row
    from {{ ref('stg_cells') }}
    where name in ('coder', 'grader_id', 'cohort') and seed != 'coverage' and value is not null
    group by seed, name, value
),

-- The names that regressions use, other than as declared factors.
modelled as (
    select
        unnest(regexp_extract_all(
            regexp_replace(concat_ws(' ', formula, "filter"), '\bC\(\s*[\pL\pN_]+', '', 'g'),
            '[\pL\pN_]+'
        )) as term
    from {{ ref('stg_regressions') }}
),

texts as (
    select 'utterances' as seed, source_row, participant_id, 'text' as name, text, 100000 as most
    from {{ ref('stg_utterances') }}
    union all
    select 'utterances', source_row, participant_id, 'attached text', attached, 1000000
    from {{ ref('stg_utterances') }}
    union all
    select 'reports', source_row, participant_id, 'text', text, 100000
    from {{ ref('stg_reports') }}
)

{{ problem_columns() }}

union all by name
select 'bad_setting' as rule, 'dbt_project.yml' as seed, problem as subject, remedy as detail
from setting_problems

union all by name
select
    'grade_off_scale' as rule,
    'grades' as seed,
    source_row,
    participant_id,
    answer as value,
    grade as subject,
    lowest || ' to ' || highest as detail
from {{ ref('stg_grades') }}
where (level between lowest and highest) is not true

union all by name
select 'spelt_two_ways' as rule, seed, source_row, value, replace(name, '_id', '') as subject
from names
qualify value > min(value) over (partition by name, atwork_fold(value))

union all by name
select
    if(
        covariate in (select modelled.term from modelled),
        'unclear_modelled_number', 'unclear_number'
    ) as rule,
    'participants' as seed,
    source_row,
    answer as value,
    covariate as subject
from {{ ref('int_covariates') }}
qualify
    number is null and (
        count(number) over (partition by covariate) > 0
        or regexp_full_match(answer, '-?[$€£\d,. %]+')
    )

union all by name
select distinct 'covariate_named_as_measure' as rule, 'participants' as seed, covariate as subject
from {{ ref('int_covariates') }}
where list_contains({{ sql_texts(described_columns('fct_participant_subtasks')) }}, covariate)

union all by name
select 'unclear_time' as rule, 'utterances' as seed, source_row, participant_id, answer as value
from {{ ref('int_times') }}
where sent_at is null

union all by name
select
    'text_too_long' as rule,
    seed,
    source_row,
    participant_id,
    name as subject,
    format('{:,}', most) as detail
from texts
where strlen(text) > most and len({{ words('text') }}) > most
