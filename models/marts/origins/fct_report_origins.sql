select
    participant_id,
    task,
    cast(coalesce(sum(spans.n_words), 0) as integer) as n_words,
    {% for origin in ['copied', 'paraphrased', 'echoed', 'prompt', 'untraced'] %}
        sum(if(spans.origin = '{{ origin }}', spans.n_words, 0))
        / sum(spans.n_words) as {{ origin }}_share,
    {% endfor %}
    sum(if(spans.origin in ('copied', 'paraphrased'), spans.n_words, 0))
    / sum(spans.n_words) as ai_share
from {{ ref('int_attempts') }}
semi join {{ ref('int_participants') }} using (participant_id)
left join {{ ref('int_traces') }} as spans using (participant_id, task)
group by participant_id, task
order by participant_id, task
