select distinct atwork_fold(word) as word
from {{ seed_rows('stop_words') }}
where word is not null
