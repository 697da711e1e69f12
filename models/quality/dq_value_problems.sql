-- Settings, grades, covariates, and texts past the limits.
{% set max_words = 100000 %}

with scales as (
    select unnest(grade_scales, recursive := true) from {{ ref('stg_settings') }}
),

setting_problems as (
    select unnest(problems, recursive := true) from {{ ref('stg_settings') }}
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
select {{ problem('error', 'grades',
    "'The grader ' || " ~ shown('grader_id') ~ " || ' differs from another only in letter case.'",
    "'Spell each grader one way.'", row='min(source_row)') }}
from {{ ref('stg_grade_sheets') }}
group by grader_id
qualify grader_id > min(grader_id) over (partition by lower(grader_id))

union all
select {{ problem('error', 'participants',
    "'The cohort ' || " ~ shown('cohort') ~ " || ' differs from another only in letter case.'",
    "'Spell each cohort one way.'", row='min(source_row)') }}
from {{ ref('stg_participants') }}
group by cohort
qualify cohort > min(cohort) over (partition by lower(cohort))

union all
select {{ problem('warning', 'participants',
    "'The ' || covariate || ' ' || " ~ shown('answer') ~ " || ' is not a plain number, so formulas take the whole column as categories.'",
    "'If it is a quantity, write digits with a decimal point, or leave the cell blank.'") }}
from {{ ref('stg_covariates') }}
qualify
    number is null and (
        count(number) over (partition by covariate) > 0
        or regexp_full_match(answer, '[-$€£\d,. %]+')
    )

{% for seed in ['utterances', 'reports'] %}
    union all
    select {{ problem('error', seed, "'The text has more than " ~ max_words ~ " words.'",
        "'Check that the cell holds one text, and leave out raw data.'", participant='participant_id') }}
    from {{ ref('stg_' ~ seed) }}
    where strlen(text) > {{ max_words }} and len({{ words('text') }}) > {{ max_words }}
{% endfor %}
