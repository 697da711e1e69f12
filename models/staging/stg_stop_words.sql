select distinct {{ folded('word') }} as word
from {{ seed_rows('stop_words') }}
where word is not null
