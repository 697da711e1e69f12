-- A date such as 3/4/2026 is read as the file's other dates show, or not at all.
with readings as (
    select
        source_row,
        participant_id,
        sent_at as answer,
        atwork_time(answer, true) as day_first,
        atwork_time(answer, false) as month_first
    from {{ ref('stg_utterances') }}
    where sent_at is not null
),

evidence as (
    select
        bool_or(day_first is not null and month_first is null) as shows_day_first,
        bool_or(month_first is not null and day_first is null) as shows_month_first
    from readings
)

select
    readings.source_row,
    readings.participant_id,
    readings.answer,
    case
        when (day_first != month_first) is not true then coalesce(day_first, month_first)
        when shows_day_first and not shows_month_first then day_first
        when shows_month_first and not shows_day_first then month_first
    end as sent_at
from readings
cross join evidence
