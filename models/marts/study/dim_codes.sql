-- An in-vivo code is named with a participant's own words, which a report must not show.
with in_vivo as (
    select distinct code
    from {{ ref('stg_codebook') }} as codebook
    inner join {{ ref('stg_codes') }} using (code)
    inner join {{ ref('stg_utterances') }} as utterances using (participant_id, turn, speaker),
        unnest([code, codebook.name]) as labels (label)
    where
        len({{ words('labels.label') }}) >= 3
        and contains({{ letters('utterances.text') }}, {{ letters('labels.label') }})
)

select subtask_id as code, name, true as is_subtask, false as is_in_vivo, source_row
from {{ ref('stg_subtasks') }}
where {{ input_is_sound() }}
union all
select code, name, false, code in (select in_vivo.code from in_vivo), source_row
from {{ ref('stg_codebook') }}
