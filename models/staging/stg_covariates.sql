with cells as (
    -- The id is unpivoted too, because a study may have no covariate at all.
    unpivot (select participant_id as person, * from {{ seed_rows('participants') }})
    on columns(* exclude (person, _row, cohort, excluded))
    into name covariate value answer
)

select
    _row as source_row,
    person as participant_id,
    covariate,
    answer,
    case
        when regexp_full_match(answer, '[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?')
            then cast(answer as double)
        -- A decimal comma, unless it could as well separate thousands.
        when regexp_full_match(answer, '[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))')
            then cast(replace(answer, ',', '.') as double)
    end as number
from cells
where covariate != 'participant_id' and lower(answer) not in ('na', 'n/a', '#n/a', 'nan', '.')
