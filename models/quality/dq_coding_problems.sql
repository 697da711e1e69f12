with codes as (
    select *, 'codes' as seed from {{ ref('stg_codes') }}
),

quotes as (
    select * from codes inner join {{ ref('int_quotes') }} using (source_row)
),

coverage as (
    select * from {{ ref('stg_coverage') }}
),

-- A correction takes the blind sample to be random, as any start of the coding page's draw is.
drawn as (
    select kind, participant_id, is_blind, atwork_blind_lot(participant_id) as lot
    from {{ ref('int_labels') }}
    where is_relabelled
    group by kind, participant_id, is_blind
),

skipped as (
    select * from drawn
    qualify not is_blind and lot < max(lot) filter (is_blind) over (partition by kind)
)

{{ problem_columns() }}

union all by name
select
    'code_without_utterance' as rule,
    seed,
    source_row,
    participant_id,
    participant_id as value,
    speaker as subject,
    cast(turn as varchar) as detail
from codes
anti join {{ ref('stg_utterances') }} using (participant_id, turn, speaker)
semi join {{ ref('stg_participants') }} using (participant_id)
where turn is not null and speaker in ('user', 'assistant')

union all by name
select 'quote_not_found' as rule, seed, source_row, participant_id, quote as value
from quotes
where visible_start is null

union all by name
select
    if(quote_start is null, 'repeated_quote', 'wrong_quote_start') as rule,
    seed,
    source_row,
    participant_id
from quotes
where is_ambiguous

union all by name
select 'coverage_reversed' as rule, 'coverage' as seed, source_row, participant_id
from coverage
where first_turn > last_turn

union all by name
select
    'reader_without_codes' as rule,
    'coverage' as seed,
    min(source_row) as source_row,
    coder as value
from coverage
anti join codes using (coder)
where coder is not null
group by coder

union all by name
select
    'code_outside_coverage' as rule,
    codes.seed,
    codes.source_row,
    participant_id,
    coder as value,
    cast(codes.turn as varchar) as detail
from codes
inner join coverage using (participant_id, coder)
group by all
having not bool_or({{ covers('coverage', 'codes') }})

union all by name
select 'settled_without_code' as rule, 'settlements' as seed, source_row, participant_id
from {{ ref('stg_settlements') }}
anti join codes using (participant_id, turn, speaker, code)
where applies

union all by name
select
    if({{ setting('use_suggestions') }}, 'stale_stand_ins', 'stale_suggestions') as rule,
    'suggestions' as seed,
    min(source_row) as source_row
from {{ ref('int_suggestions') }}
where not is_current
having count(*) > 0

union all by name
select
    'missing_stand_ins' as rule,
    'suggestions' as seed,
    min(participant_id) as subject,
    cast(count(distinct participant_id) as varchar) as detail
from {{ ref('int_labels') }}
anti join {{ ref('int_suggestions') }} using (participant_id, turn, speaker, is_subtask)
where stands_in or is_relabelled
having count(*) > 0

union all by name
select
    'model_labelled' as rule,
    'suggestions' as seed,
    kind as subject,
    cast(count(distinct participant_id) as varchar) as detail
from {{ ref('int_labels') }}
where stands_in
group by kind

union all by name
select
    'blind_sample_has_gaps' as rule,
    'codes' as seed,
    arg_min(participant_id, lot) as subject,
    cast(count(distinct participant_id) as varchar) as detail
from skipped
having count(*) > 0
