select
    cohort,
    code,
    name,
    cast(sum(n_utterances) as integer) as n_utterances,
    count(*) filter (n_utterances > 0) as n_participants
from {{ ref('fct_inductive_codes') }}
group by cohort, code, name
order by cohort, code
