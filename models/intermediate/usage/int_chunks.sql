-- Section 3.5: a chunk starts at every multiple of half its size, so it is two such halves.
with words as (
    select text_id, unnest(words) as word, generate_subscripts(words, 1) - 1 as place
    from (select text_id, {{ words('text') }} as words from {{ ref('int_texts') }})
),

halves as (
    select
        words.text_id,
        sizes.size,
        words.place // (sizes.size // 2) as chunk,
        count(*) as n_words,
        string_agg(words.word, ' ' order by words.place) as text
    from words
    cross join unnest({{ chunk_sizes() }}) as sizes (size)
    group by all
)

select
    text_id,
    size,
    chunk,
    chunk * (size // 2) as first_word,
    n_words + lead(n_words, 1, 0) over in_order as n_words,
    concat_ws(' ', text, lead(text) over in_order) as text
from halves
window in_order as (partition by text_id, size order by chunk)
