-- Subtasks and inductive codes are separate passes, which different people may make.
with codes as (
    select participant_id, utterances.task, coder, is_subtask, is_blind
    from {{ ref('stg_codes') }}
    left join {{ ref('stg_utterances') }} as utterances using (participant_id, turn, speaker)
),

-- A coder has read all of anyone they coded, unless the coverage seed says otherwise.
ranges as (
    select participant_id, coder, first_turn, last_turn, speaker, true as is_declared
    from {{ ref('stg_coverage') }}
    union all
    select distinct participant_id, coder, null, null, null, false
    from codes
    anti join {{ ref('stg_coverage') }} using (participant_id, coder)
),

-- One sight of a suggestion or of another's code spoils the whole transcript.
sighted as (
    select participant_id, coder from codes
    where not is_blind
    union all
    select participant_id, coder from {{ ref('stg_coverage') }}
    where not is_blind
),

-- A coder makes the passes that they have a code of; one with no code at all makes both.
passes as (
    select distinct coder, is_subtask from codes
    union all
    select distinct coder, unnest([true, false])
    from ranges
    anti join codes using (coder)
)

select distinct
    participant_id,
    utterances.turn,
    utterances.speaker,
    coder,
    passes.is_subtask,
    {{ setting('coder_rule') }} in ('any', 'majority', coder) as is_counted,
    (participant_id, coder) not in (select (sighted.participant_id, sighted.coder) from sighted)
        as is_blind
from {{ ref('stg_utterances') }} as utterances
inner join ranges using (participant_id)
inner join passes using (coder)
where
    {{ covers('ranges', 'utterances') }}
    -- An attempt may well have no inductive code, but one with no subtask awaits that pass.
    and (
        not passes.is_subtask or ranges.is_declared or (participant_id, utterances.task, coder) in (
            select (codes.participant_id, codes.task, codes.coder) from codes
            where codes.is_subtask
        )
    )
