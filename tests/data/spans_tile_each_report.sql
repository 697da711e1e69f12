select text_id
from {{ ref('fct_report_spans') }} as spans
inner join {{ ref('int_texts') }} as texts using (text_id)
group by text_id, texts.text
having sum(spans.end_char - spans.start_char) != length(texts.text)
