-- Known before anything is scored, so that a clash or a faulty formula is too.
{% set of_attempts = described_columns('fct_attempts') %}
{% set of_subtasks = described_columns('fct_participant_subtasks') %}
{% set uncoded = ['participant_id', 'task', 'subtask_id', 'cohort', 'ai_share', 'n_graders'] %}

with grades as (
    select unnest(grade_scales).grade as grade from {{ ref('stg_settings') }}
),

measures (name, level, is_text, is_coded, description) as (
    select null, null, null, null, null
    where false
    {% for name, column in dict(of_subtasks, **of_attempts).items() %}
        union all
        select
            '{{ name }}',
            '{{ "attempt" if name in of_attempts else "subtask" }}',
            {{ column.data_type == 'varchar' }},
            {{ name.removeprefix('mean_') in of_subtasks and name not in uncoded }},
            {{ sql_text(column.description) }}
    {% endfor %}
),

listed as (
    select
        name,
        if(name in ('participant_id', 'cohort'), 'participant', level) as level,
        'atwork' as source,
        name as source_name,
        is_text,
        if(is_coded and name not in (select grades.grade from grades), 'subtask', null)
            as code_kind,
        description
    from measures
    union all by name
    select
        grade as name,
        'subtask' as level,
        'grade_scales' as source,
        grade as source_name,
        'A grade that the study declares.' as description
    from grades
    where not list_contains(atwork_grade_names('{}'), grade)
    union all by name
    select
        'mean_' || grade as name,
        'attempt' as level,
        'grade_scales' as source,
        grade as source_name,
        'The mean of ' || grade || ' over the subtasks that have that grade.' as description
    from grades
    union all by name
    select distinct
        column_name as name,
        'attempt' as level,
        'codebook' as source,
        code as source_name,
        'inductive' as code_kind,
        'Utterances with an inductive code (see dim_codes); null until all are read for those.'
            as description
    from {{ ref('int_codebook') }}
    union all by name
    select
        if(covariate = 'task', 'participant_task', covariate) as name,
        if(seed = 'attempts', 'attempt', 'participant') as level,
        seed as source,
        covariate as source_name,
        count(number) < count(*) as is_text,
        'A column of ' || seed || '.csv.' as description,
        min(source_row) as source_row
    from {{ ref('int_covariates') }}
    group by seed, covariate
)

select
    name,
    level,
    source,
    source_name,
    source_row,
    coalesce(is_text, false) as is_text,
    level = 'attempt' and bool_or(source = 'participants') over (partition by name) as is_hidden,
    code_kind,
    description
from listed
