-- Section 4.1.2. Punctuation is not part of a word, and what starts with a digit is a number.
with pages as (
    select participant_id, task, subtask_id, side, atwork_fold(atwork_page(text)) as page
    from {{ ref('int_texts') }}
),

words as (
    select
        * exclude (page),
        unnest(regexp_extract_all(page, '[\pL\pN][\pL\pM\pN]*(''\pL+)*')) as word
    from pages
),

vocabulary as (
    select distinct participant_id, task, subtask_id, side, word from words
),

reported as (
    select participant_id, task, word from vocabulary
    where side = 'report'
)

select participant_id, task, passages.subtask_id, word
from vocabulary as passages
semi join reported using (participant_id, task, word)
anti join {{ ref('stg_stop_words') }} using (word)
where passages.side = 'passage' and not regexp_matches(word, '^\pN')
