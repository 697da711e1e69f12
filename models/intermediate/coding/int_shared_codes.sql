select
    readings.cohort,
    participant_id,
    turn,
    speaker,
    codes.code,
    readings.readers,
    list_sort(list(distinct codes.coder)) as coders
from {{ ref('int_shared_readings') }} as readings
inner join {{ ref('stg_codes') }} as codes using (participant_id, turn, speaker)
group by all
