-- Ids that point at nothing, each with the known id that it most resembles.
with known as (
    select 'participant' as kind, participant_id as id, null as name
    from {{ ref('stg_participants') }}
    union all
    select 'cohort', cohort, null from {{ ref('stg_participants') }}
    union all
    select unnest(['subtask', 'parent', 'code']), subtask_id, name from {{ ref('stg_subtasks') }}
    union all
    select 'code', code, name from {{ ref('stg_codebook') }}
    union all
    select 'speaker', unnest(['user', 'assistant']), null
    union all
    select distinct 'coder_rule', coder, null from {{ ref('stg_codes') }}
    union all
    select 'coder_rule', unnest(['any', 'majority']), null
),

homes (kind, remedy) as (
    values
    ('participant', 'Correct it, or add the person to participants.csv.'),
    ('cohort', 'reference_cohorts takes cohorts of participants.csv.'),
    ('subtask', 'Correct it, or add it to subtasks.csv.'),
    ('parent', 'Correct it, or leave it blank for a top-level subtask.'),
    ('code', 'Correct it, or add it to subtasks.csv or codebook.csv.'),
    ('speaker', 'Write user or assistant.'),
    ('coder_rule', 'Write any, majority, or a coder of codes.csv.')
),

used as (
    select seed, source_row, participant_id, points_at as kind, meaning as id
    from {{ ref('stg_cells') }}
    where
        points_at is not null
        and not (value is null and points_at = 'parent')
        and not (value is null and seed = 'coverage' and name = 'speaker')
    union all
    select 'dbt_project.yml', null, null, 'coder_rule', coder_rule from {{ ref('stg_settings') }}
    union all
    select 'dbt_project.yml', null, null, 'cohort', unnest(reference_cohorts)
    from {{ ref('stg_settings') }}
),

unknown_ids as (
    select used.* from used anti join known using (kind, id)
),

guesses as (
    select
        missed.kind,
        missed.id,
        known.id as guess,
        case
            when lower(missed.id) in (lower(known.id), lower(known.name)) then 2
            when try_cast(replace(missed.id, ',', '.') as double) = try_cast(known.id as double)
                then 1.5
            else
                1 - damerau_levenshtein(lower(left(missed.id, 60)), lower(left(known.id, 60)))
                / greatest(length(missed.id), length(known.id))
        end as likeness
    from (select distinct kind, id from unknown_ids) as missed
    inner join known using (kind)
    where likeness >= 0.6
    qualify row_number() over (partition by kind, missed.id order by likeness desc, guess asc) = 1
)

{{ problem_columns() }}

union all by name
select
    'unknown_id' as rule,
    unknown_ids.seed,
    unknown_ids.source_row,
    unknown_ids.participant_id,
    id as value,
    kind as subject,
    concat(
        'Did you mean ''' || guesses.guess || '''? ',
        case
            when guesses.likeness = 1.5 or atwork_looks_damaged(id)
                then 'A spreadsheet may have changed it: format the column as text. '
        end,
        homes.remedy
    ) as detail
from unknown_ids
inner join homes using (kind)
left join guesses using (kind, id)
