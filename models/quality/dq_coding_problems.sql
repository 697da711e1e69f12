with codes as (
    select * from {{ ref('stg_codes') }}
),

quotes as (
    select * from codes inner join {{ ref('stg_quotes') }} using (source_row)
),

coverage as (
    select * from {{ ref('stg_coverage') }}
)

select {{ problem('error', 'codes',
    "'There is no ' || speaker || ' utterance at turn ' || turn || ' of ' || " ~ shown('participant_id') ~ " || '.'",
    "'Correct the turn or the speaker, or add the utterance.'", participant='participant_id') }}
from codes
anti join {{ ref('stg_utterances') }} using (participant_id, turn, speaker)
semi join {{ ref('stg_participants') }} using (participant_id)
where turn is not null and speaker in ('user', 'assistant')

union all
select {{ problem('error', 'codes',
    "'The quote ' || " ~ shown('quote') ~ " || ' is not in its utterance.'",
    "'Copy it from utterances.csv, or correct the turn or the speaker.'", participant='participant_id') }}
from quotes
where visible_start is null

union all
select {{ problem('error', 'codes',
    "'The quote repeats in its utterance, and quote_start is not where one of them starts.'",
    "'Count the characters before the quote, with a line break as one.'", participant='participant_id') }}
from quotes
where is_ambiguous and quote_start is not null

union all
select {{ problem('warning', 'codes',
    "'The quote repeats in its utterance; the first one is used.'",
    "'To choose another, give quote_start.'", participant='participant_id') }}
from quotes
where is_ambiguous and quote_start is null

union all
select {{ problem('error', 'coverage', "'first_turn is after last_turn.'", "'Swap them.'",
    participant='participant_id') }}
from coverage
where first_turn > last_turn

union all
select {{ problem('warning', 'coverage',
    "'The coder ' || " ~ shown('coder') ~ " || ' has no codes at all.'",
    "'Check the spelling: they count as a reader who found nothing.'", row='min(source_row)') }}
from coverage
anti join codes using (coder)
where coder is not null
group by coder

union all
select {{ problem('error', 'codes',
    shown('coder') ~ " || ' coded turn ' || codes.turn || ', which coverage.csv says they did not read.'",
    "'Widen their range in coverage.csv, or delete the code.'", row='codes.source_row',
    participant='participant_id') }}
from codes
inner join coverage using (participant_id, coder)
group by all
having not bool_or({{ covers('coverage', 'codes.turn') }})

union all
{{ spelt_two_ways('codes', 'coder', 'coder', 'codes') }}
