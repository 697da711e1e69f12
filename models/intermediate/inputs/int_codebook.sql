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
),

codes as (
    select
        *,
        code in (select in_vivo.code from in_vivo) as is_in_vivo,
        trim(regexp_replace(lower(strip_accents(code)), '[^a-z0-9]+', '_', 'g'), '_') as spelling
    from {{ ref('stg_codebook') }}
)

select
    source_row,
    code,
    name,
    is_in_vivo,
    -- A hash, unlike a row number, cannot come to mean another code.
    'code_' || if(
        is_in_vivo or spelling = '' or count(distinct code) over (partition by spelling) > 1,
        left(md5(code), 8), spelling
    ) as column_name
from codes
