-- Unless suggestions stand in or can be judged, their file is not even read.
with lines as (
    select
        unnest(atwork_seed_rows(
            if(
                {{ setting('use_suggestions') }}
                or (select bool_or(readings.is_blind) from {{ ref('int_readings') }} as readings),
                'seeds/suggestions.csv', null
            ),
            [
                'participant_id', 'turn', 'speaker', 'code', 'chosen', 'quote', 'quote_start',
                'model'
            ]
        ), max_depth := 2)
),

typed as (
    select
        source_row,
        cells[1] as participant_id,
        {{ whole_number('cells[2]') }} as turn,
        lower(cells[3]) as speaker,
        cells[4] as code,
        atwork_yes_or_no(cells[5]) as is_chosen,
        cells[6] as quote,
        cast({{ whole_number('cells[7]') }} as bigint) as quote_start,
        cells[8] as model
    from lines
),

codes as (
    select subtask_id as code, true as is_subtask from {{ ref('stg_subtasks') }}
    union
    select code, false from {{ ref('stg_codebook') }}
),

excluded as (
    select participant_id from {{ ref('stg_participants') }}
    where excluded is not null
),

placed as (
    select
        typed.*,
        codes.is_subtask,
        utterances.text,
        coalesce(typed.quote_start, instr(utterances.text, typed.quote) - 1) as start_char
    from typed
    anti join excluded using (participant_id)
    left join {{ ref('stg_utterances') }} as utterances using (participant_id, turn, speaker)
    left join codes using (code)
)

select
    source_row,
    participant_id,
    turn,
    speaker,
    code,
    is_subtask,
    is_chosen,
    if(is_chosen, length({{ without_spaces('left(text, start_char)') }}), null) as visible_start,
    visible_start + length({{ without_spaces('quote') }}) as visible_end,
    model,
    is_subtask is not null and is_chosen is not null and text is not null
    and (quote is null or starts_with(substr(text, start_char + 1), quote)) as is_current
from placed
