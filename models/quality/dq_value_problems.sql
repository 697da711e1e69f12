-- Settings, grades, covariates, and texts past the limits.
{% set max_words = 100000 %}

with scales as (
    select unnest(grade_scales, recursive := true) from {{ ref('stg_settings') }}
),

setting_problems as (
    select unnest(problems, recursive := true) from {{ ref('stg_settings') }}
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

doubtful_numbers as (
    select
        *,
        covariate in (select modelled.term from modelled) as is_modelled
    from {{ ref('stg_covariates') }}
    qualify
        number is null and (
            count(number) over (partition by covariate) > 0
            or regexp_full_match(answer, '-?[$€£\d,. %]+')
        )
)

select {{ problem('error', 'dbt_project.yml', 'problem', 'remedy', row='null') }}
from setting_problems

union all
select {{ problem('error', 'grades',
    "'The ' || grade || ' ' || " ~ shown('answer') ~ " || ' is not on the scale ' || lowest || ' to ' || highest || '.'",
    "'Write a whole number on the scale, leave it blank, or change grade_scales.'",
    participant='participant_id') }}
from {{ ref('stg_grades') }}
inner join scales using (grade)
where (level between lowest and highest) is not true

union all
{{ spelt_two_ways('grades', 'grader', 'grader_id', ref('stg_grade_sheets')) }}

union all
{{ spelt_two_ways('participants', 'cohort', 'cohort', ref('stg_participants')) }}

{% for severity in ['error', 'warning'] %}
    union all
    select {{ problem(severity, 'participants',
        "'The ' || covariate || ' ' || " ~ shown('answer') ~ " || ' is not a clear number, which makes the whole column a factor.'",
        "'Write plain digits with a decimal point, or leave the cell blank. If it is a factor, write C(' || covariate || ') in formulas.'") }}
    from doubtful_numbers
    where is_modelled = {{ severity == 'error' }}
{% endfor %}

{% for seed in ['utterances', 'reports'] %}
    union all
    select {{ problem('error', seed, "'The text has more than " ~ max_words ~ " words.'",
        "'Check that the cell holds one text, and leave out raw data.'", participant='participant_id') }}
    from {{ ref('stg_' ~ seed) }}
    where strlen(text) > {{ max_words }} and len({{ words('text') }}) > {{ max_words }}
{% endfor %}
