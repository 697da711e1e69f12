select
    readings.cohort,
    participant_id,
    turn,
    speaker,
    code,
    is_subtask,
    readings.readers,
    list_sort(list(distinct codes.coder)) as coders
from {{ ref('stg_codes') }} as codes
inner join {{ ref('int_shared_readings') }} as readings
    using (participant_id, turn, speaker, is_subtask)
group by all
