-- Steps go by time, so that two chats open at once interleave, but keep a chat's own order.
with utterances as (
    select
        said.* exclude (sent_at),
        times.sent_at,
        coalesce(said.conversation_id, 'turn ' || said.turn) as thread,
        2 * cast(said.turn as bigint) + if(said.speaker = 'assistant', 1, 0) as place
    from {{ ref('stg_utterances') }} as said
    semi join {{ ref('int_participants') }} using (participant_id)
    left join {{ ref('int_times') }} as times using (source_row)
),

timed as (
    select
        *,
        coalesce(
            max(sent_at) over (partition by participant_id, task, thread order by place),
            min(sent_at) over (partition by participant_id, task, thread),
            -- A chat with no time at all follows the turns before it.
            max(sent_at) over (partition by participant_id order by place)
        ) as moment
    from utterances
)

select
    participant_id,
    task,
    turn,
    speaker,
    row_number() over (partition by participant_id order by moment nulls first, place) as step,
    conversation_id,
    sent_at,
    text,
    concat_ws(repeat(chr(10), 2), text, attached) as traced_text,
    attached_from
from timed
