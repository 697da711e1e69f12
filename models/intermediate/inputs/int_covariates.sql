with included as (
    select participant_id from {{ ref('stg_participants') }}
    where excluded is null
),

-- The id is unpivoted too, because a seed may have no covariate at all.
cells as (
    select 'participants' as seed, null as task, _row, _person, covariate, answer
    from (select *, participant_id as _person from {{ seed_rows('participants') }})
    unpivot (answer for covariate in (columns(* exclude (_person, _row, cohort, excluded))))
    union all
    select 'attempts', coalesce(task, 'main'), _row, _person, covariate, answer
    from (select *, participant_id as _person from {{ seed_rows('attempts') }})
    unpivot (answer for covariate in (columns(* exclude (_person, _row, task))))
),

spelt as (
    select
        *,
        regexp_replace(
            translate(answer, '０１２３４５６７８９．，％＋－−–', '0123456789.,%+---'),
            '^\((.+)\)$|^(.+)-$', '-\1\2'
        ) as signed,
        regexp_replace(
            regexp_replace(signed, '^(-?)[$€£¥] ?| ?[$€£¥%]$', '\1'),
            '[{{ spaces() }}''’](\d{3})', '\1', 'g'
        ) as digits,
        -- 1,250 and 1.250 fit both readings.
        case
            when
                regexp_full_match(digits, '[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?')
                or regexp_full_match(digits, '[-+]?[1-9]\d{0,2}(,\d\d)*(,\d{3})+(\.\d+)?')
                then cast(replace(digits, ',', '') as double)
        end as with_point,
        case
            when
                regexp_full_match(digits, '[-+]?\d+(,\d+)?([eE][-+]?\d+)?')
                or regexp_full_match(digits, '[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?')
                then cast(translate(digits, ',.', '.') as double)
        end as with_comma
    from cells
    semi join included on cells._person = included.participant_id
    where covariate != 'participant_id' and lower(answer) not in ('na', 'n/a', '#n/a', 'nan', '.')
),

columns_read as (
    select
        *,
        bool_or(with_point is not null and with_comma is null) over own_column as shows_point,
        bool_or(with_comma is not null and with_point is null) over own_column as shows_comma,
        -- Beside 40%, a column's other cells may be fractions.
        max(abs(coalesce(with_point, with_comma))) filter ('%' not in signed) over own_column
            as largest_plain
    from spelt
    window own_column as (partition by seed, covariate)
)

select
    seed,
    _row as source_row,
    _person as participant_id,
    task,
    covariate,
    answer,
    case
        when '%' in signed and largest_plain > 0 and largest_plain < 1 then null
        when (with_point != with_comma) is not true then coalesce(with_point, with_comma)
        when shows_comma then if(shows_point, null, with_comma)
        when shows_point or ',' not in digits then with_point
    end as number
from columns_read
