select
    participant_id,
    cohort,
    {{ setting('reference_cohorts') }} = []
    or list_contains({{ setting('reference_cohorts') }}, cohort) as is_reference
from {{ ref('stg_participants') }}
where excluded is null and {{ input_is_sound() }}
