select text_id, unnest(atwork_numbers(text), recursive := true)
from {{ ref('int_texts') }}
where side = 'report'
