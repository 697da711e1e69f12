{{ config(post_hook='{{ show_problems() }}') }}

with found as (
    {% for topic in [
        'file', 'reference', 'decomposition', 'coding', 'value', 'participant', 'regression'
    ] %}
        select * from {{ ref('dq_' ~ topic ~ '_problems') }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

excluded as (
    select participant_id from {{ ref('stg_participants') }}
    where excluded is not null
),

worded as (
    select
        found.*,
        rules.severity,
        if('.' in found.seed, found.seed, 'seeds/' || found.seed || '.csv') as file,
        {% for column in ['wording', 'remedy'] %}
            replace(
                replace(rules.{{ column }}, '{subject}', coalesce(found.subject, '')),
                '{detail}', coalesce(found.detail, '')
            ) as {{ column }},
        {% endfor %}
        coalesce(
            '''' || left(found.value, 60) || if(length(found.value) > 60, '…', '') || '''',
            '(blank)'
        ) as shown,
        -- A malformed file sets off other errors, so it comes first.
        bool_or(rule in ('unreadable_row', 'repeated_key', 'blank_cell', 'not_a_count'))
            over (partition by found.seed) as is_malformed
    from found
    left join {{ ref('dq_rules') }} as rules using (rule)
    -- An excluded person's faults stop no build.
    where
        rule = 'excluded'
        or (found.participant_id in (select excluded.participant_id from excluded)) is not true
),

-- The summary names no task, so that a report can gather such warnings in one line.
placed as (
    select
        *,
        replace(wording, '{tasks}', if(detail is null, '', ' for a task')) as in_general,
        replace(wording, '{tasks}', coalesce(' for ' || detail, '')) as in_full
    from worded
)

select distinct
    severity,
    rule,
    file,
    source_row as "row",
    participant_id,
    value,
    replace(replace(in_general, '{participant}', 'The participant'), '{value}', '[withheld]')
        as summary,
    replace(
        replace(in_full, '{participant}', concat('''', participant_id, '''')), '{value}', shown
    ) as problem,
    remedy,
    concat(upper(severity), ' ', file, ', row ' || source_row, ': ', problem, ' ', remedy)
        as message
from placed
order by severity asc, is_malformed desc, file asc, source_row asc, problem asc
