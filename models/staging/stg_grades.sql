with cells as (
    unpivot {{ ref('stg_grade_sheets') }}
    on columns(* exclude (source_row, participant_id, task, subtask_id, grader_id, comment))
    into name grade value answer
),

scales as (
    select unnest(grade_scales, recursive := true) from {{ ref('stg_settings') }}
),

-- A study has thousands of grades, but few ways of writing one.
spellings as (
    select distinct grade, answer from cells
),

answers as (
    select *, atwork_grade(answer, scales.lowest, scales.highest) as level
    from spellings
    inner join scales using (grade)
    where not atwork_is_not_applicable(answer)
)

select
    cells.source_row,
    cells.participant_id,
    cells.task,
    cells.subtask_id,
    cells.grader_id,
    grade,
    answer,
    answers.level,
    answers.lowest,
    answers.highest
from cells
inner join answers using (grade, answer)
