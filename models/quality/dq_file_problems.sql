with cells as (
    select * from {{ ref('stg_cells') }}
),

keys as (
    select
        seed,
        source_row,
        list(meaning order by place) as key,
        string_agg(name, ', ' order by place) as names
    from cells
    where is_key
    group by seed, source_row
    having bool_and(meaning is not null or name = 'grader_id')
),

documents as (
    select
        source_row,
        participant_id,
        document is not null
        and source_row > min(source_row) over (partition by participant_id, task, document)
            as has_name,
        n_words > 0
        and source_row > min(source_row) over (partition by participant_id, task, text) as has_text
    from {{ ref('stg_reports') }}
)

{{ problem_columns() }}

{% for seed in seed_names() %}
    union all by name
    select
        'unreadable_row' as rule,
        '{{ seed }}' as seed,
        _row as source_row,
        _problem as subject,
        _remedy as detail
    from {{ seed_lines(seed) }}
    where _problem is not null
{% endfor %}

union all by name
select 'unfinished_import' as rule, '.atwork-journal' as seed
where atwork_import_is_unfinished()

union all by name
select
    'repeated_key' as rule,
    seed,
    source_row,
    names as subject,
    cast(min(source_row) over same as varchar) as detail
from keys
window same as (partition by seed, key)
qualify source_row > min(source_row) over same

union all by name
select 'repeated_document' as rule, 'reports' as seed, source_row, participant_id
from documents
where has_name or has_text

union all by name
select 'blank_cell' as rule, seed, source_row, name as subject
from cells
where is_needed and value is null

union all by name
select 'not_a_count' as rule, seed, source_row, value, name as subject
from cells
where is_count and value is not null and coalesce(try_cast(meaning as integer), -1) < 0

union all by name
select 'not_yes_or_no' as rule, seed, source_row, value, name as subject
from cells
where value is not null and if(name in ('blind', 'applies'), atwork_yes_or_no(value) is null, false)

union all by name
select 'damaged_id' as rule, seed, source_row, value
from cells
where seed in ('participants', 'subtasks') and is_key and atwork_looks_damaged(value)
