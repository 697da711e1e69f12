-- Are prompts or responses the more scattered? Higher coherence values mean more scatter.
select
    speaker,
    count(coherence) as n_coded_utterances,
    avg(n_subtasks) as mean_subtasks,
    avg(coherence) as mean_coherence
from {{ ref('fct_utterances') }}
where n_subtasks > 0
group by speaker
order by speaker
