-- The cells that a rule bears on, with the rules that atwork.study.seeds states for their columns.
with rules as (
    select unnest(rule), place
    from unnest(atwork_column_rules()) with ordinality as listed (rule, place)
),

cells as (
    {% for seed in seed_names() %}
        select '{{ seed }}' as seed, _row as source_row, _name as name, _value as value
        from {{ seed_rows(seed) }}
        unpivot include nulls (_value for _name in (columns(* exclude (_row))))
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    seed,
    cells.source_row,
    name,
    rules.place,
    max(cells.value) filter (name = 'participant_id')
        over (partition by seed, cells.source_row) as participant_id,
    cells.value,
    case
        when rules.is_count then cast({{ whole_number('cells.value') }} as varchar)
        when name = 'speaker' then lower(cells.value)
        when name = 'task' then coalesce(cells.value, 'main')
        else cells.value
    end as meaning,
    rules.is_key,
    rules.is_needed,
    rules.is_count,
    rules.points_at
from cells
inner join rules using (seed, name)
where
    rules.is_key or rules.is_needed or rules.is_count or rules.points_at is not null
    or name in ('coder', 'cohort', 'task', 'blind', 'applies')
