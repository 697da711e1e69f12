-- Section 3.5: a chunk starts at every multiple of half its size.
with split as (
    select text_id, n_words, {{ words('text') }} as words from {{ ref('int_texts') }}
),

starts as (
    {% for size in [20, 50, 100] %}
        select
            text_id,
            words,
            {{ size }} as size,
            unnest(range(0, n_words, {{ size // 2 }})) as first_word,
            least({{ size }}, n_words - first_word) as chunk_words
        from split
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    text_id,
    size,
    first_word // (size // 2) as chunk,
    first_word,
    chunk_words as n_words,
    array_to_string(list_slice(words, first_word + 1, first_word + size), ' ') as text
from starts
