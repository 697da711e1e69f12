-- English prose is a third or more stop words; under an eighth suggests something else.
with openings as (
    select participant_id, 'report' as side, left(text, 5000) as opening
    from {{ ref('stg_reports') }}
    union all
    select participant_id, 'transcript', left(text, 500) from {{ ref('stg_utterances') }}
),

tokens as (
    select participant_id, side, unnest(regexp_extract_all(lower(opening), '\pL+')) as word
    from openings
),

sides as (
    select
        participant_id,
        count(*) as n_words,
        count(stop_words.word) as n_stop_words,
        sum(length(word)) as n_letters,
        sum(length(word)) filter (
            regexp_matches(word, '[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Khmer}\p{Lao}]{8}')
        ) as n_unspaced
    from tokens
    left join {{ ref('stg_stop_words') }} as stop_words using (word)
    group by participant_id, tokens.side
)

select
    participant_id,
    coalesce(bool_or(n_unspaced > n_letters / 5), false) as is_unspaced,
    bool_or(n_words >= 25 and n_stop_words < n_words / 8) as is_foreign
from sides
group by participant_id
