-- The stretches of a response that bear on a subtask, with overlapping ones merged.
with responses as (
    select participant_id, task, turn, text from {{ ref('int_utterances') }}
    where speaker = 'assistant'
),

pieces as (
    select
        participant_id,
        turn,
        unnest(runs) as piece,
        generate_subscripts(runs, 1) as place
    from (
        select *, regexp_extract_all(text, '[{{ spaces() }}]+|[^{{ spaces() }}]+') as runs
        from responses
    )
),

-- Quotes were found with white space left out; this table puts it back.
shifts as (
    select
        participant_id,
        turn,
        regexp_matches(piece, '^[{{ spaces() }}]') as is_space,
        sum(if(is_space, 0, length(piece))) over so_far as visible_before,
        sum(if(is_space, length(piece), 0)) over so_far as spaces_before
    from pieces
    window so_far as (partition by participant_id, turn order by place rows unbounded preceding)
    qualify is_space
),

lengths as (
    select participant_id, turn, length({{ without_spaces('text') }}) as n_visible
    from responses
),

given as (
    select participant_id, turn, speaker, code, coder, visible_start, visible_end
    from {{ ref('stg_codes') }}
    left join {{ ref('int_quotes') }} using (source_row)
    union all
    select participant_id, turn, speaker, code, '(suggested)', visible_start, visible_end
    from {{ ref('int_suggestions') }}
    where is_chosen
),

quotes as (
    select *, visible_end is not null and {{ setting('passage_unit') }} = 'quote' as is_cut
    from given
),

spans as (
    select
        participant_id,
        turn,
        code as subtask_id,
        if(quotes.is_cut, quotes.visible_start, 0) as visible_start,
        if(quotes.is_cut, quotes.visible_end, lengths.n_visible) as visible_end
    from {{ ref('int_codes') }} as counted
    inner join quotes using (participant_id, turn, speaker, code)
    inner join lengths using (participant_id, turn)
    where
        speaker = 'assistant'
        and counted.is_subtask
        and list_contains(counted.coders, quotes.coder)
        and lengths.n_visible > 0
    group by all
),

openers as (
    select
        *,
        visible_start >= coalesce(max(visible_end) over (
            partition by participant_id, turn, subtask_id
            order by visible_start, visible_end
            rows between unbounded preceding and 1 preceding
        ), 0) as opens_passage
    from spans
),

numbered as (
    select
        *,
        count(*) filter (opens_passage) over (
            partition by participant_id, turn, subtask_id order by visible_start, visible_end
        ) as passage
    from openers
),

merged as (
    select
        participant_id,
        turn,
        subtask_id,
        min(visible_start) as visible_start,
        max(visible_end) as visible_end
    from numbered
    group by participant_id, turn, subtask_id, passage
)

select
    merged.participant_id,
    responses.task,
    merged.turn,
    merged.subtask_id,
    cast(merged.visible_start + coalesce(opening.spaces_before, 0) as integer) as start_char,
    cast(merged.visible_end + coalesce(closing.spaces_before, 0) as integer) as end_char,
    substr(responses.text, start_char + 1, end_char - start_char) as text
from merged
inner join responses using (participant_id, turn)
asof left join shifts as opening
    on
        merged.participant_id = opening.participant_id
        and merged.turn = opening.turn
        and merged.visible_start >= opening.visible_before
asof left join shifts as closing
    on
        merged.participant_id = closing.participant_id
        and merged.turn = closing.turn
        and merged.visible_end > closing.visible_before
