-- Eq. 1: a child's weight is the share of its parent's word positions that it holds.
with candidates as (
    select
        parents.*,
        levels.child_size,
        unnest(range(
            greatest(parents.first_word // (levels.child_size // 2) - 1, 0),
            (parents.first_word + parents.n_words - 1) // (levels.child_size // 2) + 1
        )) as child
    from (select * exclude (text) from {{ ref('int_chunks') }}) as parents
    inner join unnest({{ chunk_sizes() }}) as levels (child_size)
        on parents.size > levels.child_size
)

select
    text_id,
    size as parent_size,
    chunk as parent,
    child_size,
    child,
    (
        least(first_word + n_words, child * (child_size // 2) + child_size)
        - greatest(first_word, child * (child_size // 2))
    ) / n_words as weight
from candidates
