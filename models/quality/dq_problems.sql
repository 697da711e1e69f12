{{ config(post_hook='{{ show_problems() }}') }}

with unreadable as (
    select distinct file from {{ ref('dq_file_problems') }}
    where severity = 'error'
),

found as (
    {% for topic in ['file', 'reference', 'decomposition', 'coding', 'value', 'participant'] %}
        select * from {{ ref('dq_' ~ topic ~ '_problems') }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

excluded as (
    select participant_id from {{ ref('stg_participants') }}
    where excluded is not null
)

select distinct
    severity,
    file,
    "row",
    participant_id,
    problem,
    remedy,
    concat(upper(severity), ' ', file, ', row ' || "row", ': ', problem, ' ', remedy) as message
from found
anti join excluded using (participant_id)
-- A malformed file sets off other errors, so it comes first.
order by severity, file not in (select unreadable.file from unreadable), file, "row", problem
