-- Places are counted in visible characters, so that white space never matters.
with utterances as (
    select
        participant_id,
        turn,
        speaker,
        text,
        {{ without_spaces('text') }} as visible
    from {{ ref('stg_utterances') }}
    qualify row_number() over (partition by participant_id, turn, speaker order by source_row) = 1
),

quoted as (
    select
        codes.source_row,
        utterances.visible,
        {{ without_spaces('codes.quote') }} as sought,
        length({{ without_spaces('left(utterances.text, codes.quote_start)') }}) as stated
    from {{ ref('stg_codes') }} as codes
    inner join utterances using (participant_id, turn, speaker)
    where codes.quote is not null
),

searched as (
    select
        source_row,
        stated,
        length(sought) as n_visible,
        nullif(instr(visible, sought), 0) - 1 as first_found,
        contains(substr(visible, first_found + 2), sought) as repeats,
        starts_with(substr(visible, stated + 1), sought) as is_as_stated
    from quoted
)

select
    source_row,
    if(is_as_stated, stated, first_found) as visible_start,
    visible_start + n_visible as visible_end,
    coalesce(repeats and is_as_stated is not true, false) as is_ambiguous
from searched
