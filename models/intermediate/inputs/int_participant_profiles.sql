with readings as (
    select * from {{ ref('int_readings') }}
    where is_counted
),

utterances as (
    select
        *,
        len({{ words('text') }}) as n_words,
        (participant_id, turn, speaker) in (
            select (readings.participant_id, readings.turn, readings.speaker) from readings
            where readings.is_subtask
        ) as is_read
    from {{ ref('stg_utterances') }}
),

dialogue as (
    select
        participant_id,
        count(distinct turn) as n_turns,
        sum(n_words) filter (speaker = 'user') as prompt_words,
        sum(n_words) filter (speaker = 'assistant') as response_words,
        count(*) filter (not is_read) as n_unread
    from utterances
    group by participant_id
),

coding as (
    select
        participant_id,
        count(distinct row(turn, speaker, code)) as n_codes,
        count(distinct row(turn, speaker, code)) filter (is_subtask) as n_subtask_codes,
        count(distinct row(turn, code)) filter (is_subtask and speaker = 'assistant')
            as n_response_codes
    from {{ ref('stg_codes') }}
    semi join readings using (participant_id, coder)
    group by participant_id
),

writing as (
    select participant_id, count(*) as n_documents, sum(n_words) as report_words
    from {{ ref('stg_reports') }}
    group by participant_id
),

languages as (
    select * from {{ ref('int_languages') }}
)

select
    participants.source_row,
    participant_id,
    participants.cohort,
    participants.excluded,
    {% for tally in [
        'n_turns', 'prompt_words', 'response_words', 'n_unread', 'n_codes', 'n_subtask_codes',
        'n_response_codes', 'n_documents', 'report_words'
    ] %}
        cast(coalesce({{ tally }}, 0) as integer) as {{ tally }},
    {% endfor %}
    coding.n_codes / dialogue.n_turns as codes_per_turn,
    coalesce(languages.is_unspaced, false) as is_unspaced,
    coalesce(languages.is_foreign, false) as is_foreign
from {{ ref('stg_participants') }} as participants
left join dialogue using (participant_id)
left join coding using (participant_id)
left join writing using (participant_id)
left join languages using (participant_id)
