-- Does each side grow more or less scattered as a dialogue goes on?
with placed as (
    select *, ntile(4) over (partition by participant_id, task, speaker order by turn) as quarter
    from {{ ref('fct_utterances') }}
)

select quarter, speaker, count(coherence) as n_coded_utterances, avg(coherence) as mean_coherence
from placed
group by quarter, speaker
order by quarter, speaker
