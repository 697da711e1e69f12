with chunks as (
    select
        {% for side in ['passage', 'report'] %}
            {% for size in chunk_sizes() %}
                count(*) filter (texts.side = '{{ side }}' and chunks.size = {{ size }})
                    as {{ side }}_chunks_{{ size }},
            {% endfor %}
        {% endfor %}
        texts.participant_id
    from {{ ref('int_chunks') }} as chunks
    inner join {{ ref('int_texts') }} as texts using (text_id)
    group by texts.participant_id
)

select
    participant_id,
    profiles.cohort,
    profiles.n_turns,
    profiles.prompt_words,
    profiles.response_words,
    profiles.n_codes,
    profiles.report_words,
    profiles.n_graded,
    coalesce(columns('^(passage|report)_chunks_\d+$'), 0)
from {{ ref('int_participant_profiles') }} as profiles
semi join {{ ref('int_participants') }} using (participant_id)
left join chunks using (participant_id)
order by participant_id
