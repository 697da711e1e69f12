-- Rows that cannot be read, blank or repeated keys, and cells of the wrong kind.
{% set keys = {
    'participants': ['participant_id'],
    'utterances': ['participant_id', 'turn', 'speaker'],
    'subtasks': ['subtask_id'],
    'codebook': ['code'],
    'regressions': ['model'],
    'grades': ['participant_id', 'subtask_id', 'grader_id'],
} %}
{% set filled = {
    'participants': ['participant_id'],
    'utterances': ['turn'],
    'subtasks': ['subtask_id'],
    'codebook': ['code'],
    'codes': ['turn'],
    'coverage': ['coder'],
    'regressions': ['model', 'formula'],
} %}
{% set counted = {
    'utterances': ['turn'],
    'codes': ['turn', 'quote_start'],
    'coverage': ['first_turn', 'last_turn'],
} %}

{% for seed in [
    'participants', 'utterances', 'subtasks', 'dependencies', 'codebook', 'codes', 'coverage',
    'reports', 'grades', 'regressions', 'stop_words'
] %}
    select {{ problem('error', seed, '_problem', '_remedy', row='_row') }}
    from {{ seed_lines(seed) }}
    where _problem is not null
    union all
{% endfor %}

{% for seed, columns in keys.items() %}
    {% set key = columns | join(', ') %}
    select {{ problem('error', seed,
        "'The row repeats row ' || min(source_row) over same || ' in " ~ key ~ ".'",
        "'Delete one of the two, or correct it. A spreadsheet may have cut 1.10 to 1.1, or 007 to 7.'") }}
    from {{ ref('stg_grade_sheets' if seed == 'grades' else 'stg_' ~ seed) }}
    where {{ columns | join(' is not null and ') }} is not null
    window same as (partition by {{ key }})
    qualify source_row > min(source_row) over same
    union all
{% endfor %}

{% for seed, columns in filled.items() %}
    {% for column in columns %}
        select {{ problem('error', seed, "'The " ~ column ~ " is blank.'",
            "'Fill it in, or delete the row.'", row='_row') }}
        from {{ seed_rows(seed) }}
        where {{ column }} is null
        union all
    {% endfor %}
{% endfor %}

{% for seed, columns in counted.items() %}
    {% for column in columns %}
        select {{ problem('error', seed,
            "'The " ~ column ~ " ' || " ~ shown(column) ~ " || ' is not a whole number from 0 up.'",
            "'Write it in digits, such as 3.'", row='_row') }}
        from {{ seed_rows(seed) }}
        where {{ column }} is not null and coalesce({{ whole_number(column) }}, -1) < 0
        union all
    {% endfor %}
{% endfor %}

{% for seed, id in [('participants', 'participant_id'), ('subtasks', 'subtask_id')] %}
    select {{ problem('warning', seed,
        "'The id ' || " ~ shown(id) ~ " || ' looks as if a spreadsheet had made a date or number of it.'",
        "'Restore the id, and format the column as text before saving.'") }}
    from {{ ref('stg_' ~ seed) }}
    where {{ looks_damaged(id) }}
    union all
{% endfor %}

select {{ problem('error', '.atwork-journal',
    "'An import was cut short, so the seeds may hold only part of it.'",
    "'Run `atwork check`, which restores them, then repeat the import.'", row='null') }}
from {{ ref('stg_invocation') }}
where atwork_import_is_unfinished(study_dir)
union all

select {{ problem('error', 'reports',
    "'The row repeats the name or the text of another document by the same participant.'",
    "'Delete one of the two, or give each document its own name.'", participant='participant_id') }}
from {{ ref('stg_reports') }}
qualify
    (
        document is not null
        and source_row > min(source_row) over (partition by participant_id, document)
    )
    or (n_words > 0 and source_row > min(source_row) over (partition by participant_id, text))
