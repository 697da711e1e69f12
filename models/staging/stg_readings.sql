-- A coder has read all of anyone they coded, unless the coverage seed says otherwise.
with ranges as (
    select participant_id, coder, first_turn, last_turn from {{ ref('stg_coverage') }}
    union all
    select distinct participant_id, coder, null, null
    from {{ ref('stg_codes') }}
    anti join {{ ref('stg_coverage') }} using (participant_id, coder)
)

select distinct
    participant_id,
    utterances.turn,
    utterances.speaker,
    ranges.coder,
    {{ setting('coder_rule') }} in ('any', 'majority', ranges.coder) as is_counted
from {{ ref('stg_utterances') }} as utterances
inner join ranges using (participant_id)
where {{ covers('ranges', 'utterances.turn') }}
