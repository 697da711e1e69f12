-- An in-vivo code is named with a participant's own words, which a report must not show.
with labels as (
    select code, {{ letters('names.label') }} as letters
    from {{ ref('stg_codebook') }}, unnest([code, name]) as names (label)
    where len({{ words('names.label') }}) >= 3
),

said as (
    select {{ letters('text') }} as letters from {{ ref('stg_utterances') }}
),

in_vivo as (
    select labels.code from labels semi join said on contains(said.letters, labels.letters)
)

select subtask_id as code, name, true as is_subtask, false as is_in_vivo, source_row
from {{ ref('stg_subtasks') }}
where {{ input_is_sound() }}
union all
select code, name, false, code in (select in_vivo.code from in_vivo), source_row
from {{ ref('stg_codebook') }}
