select
    participant_id,
    cohort,
    n_turns > 0 and n_subtask_codes = 0 as awaits_coding,
    report_words > 0 as has_report,
    {{ setting('reference_cohorts') }} = []
    or list_contains({{ setting('reference_cohorts') }}, cohort) as is_reference
from {{ ref('int_participant_profiles') }}
where excluded is null and {{ input_is_sound() }}
