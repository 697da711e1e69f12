-- Accounts for everyone whose data are incomplete, or beyond the English defaults.
with gaps as (
    select
        source_row,
        participant_id,
        n_turns = 0 as no_transcript,
        n_turns > 0 and n_subtask_codes = 0 as not_coded,
        n_subtask_codes > 0 and n_response_codes = 0 as responses_not_coded,
        n_subtask_codes > 0 and n_unread > 0 as partly_read,
        report_words = 0 as no_report,
        report_words between 1 and 19 as short_report,
        n_graded = 0 as no_grades,
        is_unspaced as unspaced_script,
        is_foreign and not is_unspaced as few_stop_words
    from {{ ref('int_participant_profiles') }}
    inner join {{ ref('int_participant_grading') }} using (source_row)
),

rules as (
    unpivot gaps
    on columns(* exclude (source_row, participant_id))
    into name rule value applies
)

{{ problem_columns() }}

union all by name
select rule, 'participants' as seed, source_row, participant_id
from rules
where applies

union all by name
select 'excluded' as rule, 'participants' as seed, source_row, participant_id, excluded as value
from {{ ref('stg_participants') }}
where excluded is not null

union all by name
select
    'attachment_without_text' as rule,
    'utterances' as seed,
    min(source_row) as source_row,
    participant_id
from {{ ref('stg_utterances') }}
where attached_from is not null and attached is null
group by participant_id

union all by name
select 'no_participants' as rule, 'participants' as seed
where not exists (select 1 from {{ ref('stg_participants') }})
