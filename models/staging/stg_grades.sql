with cells as (
    unpivot {{ ref('stg_grade_sheets') }}
    on {{ grade_names() | join(', ') }}
    into name grade value answer
),

unlabelled as (
    select
        *,
        regexp_replace(answer, '\s*[-–—:(]\s*\pL\D*$', '') as digits
    from cells
    where lower(answer) not in ('na', 'n/a', '#n/a')
)

select
    source_row,
    participant_id,
    subtask_id,
    grader_id,
    grade,
    answer,
    case
        when grade = 'satisfactory' and lower(answer) in ('yes', 'true') then 1
        when grade = 'satisfactory' and lower(answer) in ('no', 'false') then 0
        else {{ whole_number('digits') }}
    end as level
from unlabelled
