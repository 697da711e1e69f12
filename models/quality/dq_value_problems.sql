-- Settings, grades, covariates, times, and texts past the limits.
with setting_problems as (
    select unnest(problems, recursive := true) from {{ ref('stg_settings') }}
),

names as (
    select seed, name, meaning as value, min(source_row) as source_row
    from {{ ref('stg_cells') }}
    where
        name in ('coder', 'grader_id', 'cohort', 'task')
        and seed != 'coverage' and meaning is not null
    group by seed, name, meaning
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

formula_columns as (
    select * from {{ ref('int_formula_columns') }}
),

-- Each column that a study names, beside the others of that name.
clashes as (
    select own.*, other.source as other_source, other.is_hidden as hides_other
    from formula_columns as own
    inner join formula_columns as other using (name)
    where
        own.source in ('participants', 'attempts', 'grade_scales')
        and (own.source, own.source_name) != (other.source, other.source_name)
),

grades as (
    select unnest({{ sql_texts(grade_names()) }}) as grade
),

-- The id is unpivoted too, because the file may have no other column.
other_columns as (
    select
        _name as name,
        min(_row) as source_row,
        avg(if(regexp_matches(_value, '^-?\d+([.,]\d+)?($| )'), 1, 0)) > 0.5 as is_numeric
    from {{ seed_rows('grades') }}
    unpivot (_value for _name in (columns(* exclude (_row, task, subtask_id, grader_id, comment))))
    where _name != 'participant_id' and _name not in (select grades.grade from grades)
    group by _name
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
select 'level_spelt_two_ways' as rule, seed, source_row, answer as value, covariate as subject
from {{ ref('int_covariates') }}
where covariate = 'condition' or covariate in (select modelled.term from modelled)
qualify answer > min(answer) over (partition by seed, covariate, atwork_fold(answer))

union all by name
select
    if(
        covariate in (select modelled.term from modelled),
        'unclear_modelled_number', 'unclear_number'
    ) as rule,
    seed,
    source_row,
    answer as value,
    covariate as subject
from {{ ref('int_covariates') }}
qualify
    number is null and (
        count(number) over (partition by seed, covariate) > 0
        or regexp_full_match(answer, '-?[$€£\d,. %]+')
    )

union all by name
select
    case
        when other_source = 'participants' and source = 'attempts' then 'covariate_in_both_seeds'
        when hides_other and name != 'ai_share' then 'covariate_hides_measure'
        else 'covariate_named_as_measure'
    end as rule,
    source as seed,
    source_row,
    name as subject
from clashes
where source != 'grade_scales' and other_source != 'attempts'

union all by name
select 'grade_named_as_measure' as rule, 'dbt_project.yml' as seed, source_name as subject
from clashes
where source = 'grade_scales' and other_source not in ('participants', 'attempts')

union all by name
select 'attempt_excluded' as rule, source as seed, source_row
from formula_columns
where source = 'attempts' and name = 'excluded'

union all by name
select
    if(
        exists (
            select 1 from {{ ref('stg_regressions') }}
            where regexp_matches(concat_ws(' ', formula, "filter"), '\btask\b')
        ),
        'modelled_task_of_participants', 'task_of_participants'
    ) as rule,
    source as seed,
    source_row
from formula_columns
where source = 'participants' and source_name = 'task'

union all by name
select
    if(grades.grade is null, 'undeclared_grade', 'misspelt_grade') as rule,
    'grades' as seed,
    other_columns.source_row,
    other_columns.name as subject,
    grades.grade as detail
from other_columns
left join grades
    on
        damerau_levenshtein(other_columns.name, grades.grade) <= length(grades.grade) // 5
        and grades.grade not in (select given.grade from {{ ref('stg_grades') }} as given)
where other_columns.is_numeric or grades.grade is not null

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
