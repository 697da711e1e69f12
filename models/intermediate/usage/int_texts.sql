with texts as (
    select
        participant_id,
        task,
        'passage' as side,
        subtask_id,
        turn,
        start_char,
        null as document,
        text
    from {{ ref('int_passages') }}
    union all
    select participant_id, task, 'report', null, null, null, document, text
    from {{ ref('stg_reports') }}
    semi join {{ ref('int_participants') }} using (participant_id)
    where n_words > 0
)

select
    row_number() over (
        order by participant_id, task, side, subtask_id, turn, start_char, document, text
    ) as text_id,
    participant_id,
    task,
    side,
    subtask_id,
    turn,
    start_char,
    document,
    len({{ words('text') }}) as n_words,
    text
from texts
