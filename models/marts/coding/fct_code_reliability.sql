-- Krippendorff's nominal alpha for "has the code", on utterances with two readers or more.
with material as (
    select cohort, count(*) as n_utterances, sum(len(readers)) as n_readings
    from {{ ref('int_shared_readings') }}
    group by cohort
),

all_codes as (
    select subtask_id as code from {{ ref('stg_subtasks') }}
    union all
    select code from {{ ref('stg_codebook') }}
    union all
    select null
),

given as (
    select
        cohort,
        code,
        count(distinct code) as n_codes,
        sum(len(coders)) as n_given,
        list_sum(list_sort(list(
            len(coders) * (len(readers) - len(coders)) / (len(readers) - 1)
        ))) as clashes
    from {{ ref('int_shared_codes') }}
    group by cohort, rollup(code)
),

pairs as (
    select
        cohort,
        code,
        {{ stable_avg('agreement') }} as agreement,
        {{ stable_avg('kappa') }} as kappa
    from {{ ref('fct_coder_pairs') }}
    group by cohort, code
)

select
    material.cohort,
    all_codes.code,
    material.n_utterances,
    cast(coalesce(given.n_given, 0) as integer) as n_given,
    pairs.agreement,
    pairs.kappa,
    1 - (material.n_readings * given.n_codes - 1) * given.clashes
    / nullif(given.n_given * (material.n_readings * given.n_codes - given.n_given), 0) as alpha
from material
cross join all_codes
left join given on (material.cohort, all_codes.code) is not distinct from (given.cohort, given.code)
left join pairs on (material.cohort, all_codes.code) is not distinct from (pairs.cohort, pairs.code)
order by material.cohort nulls first, all_codes.code nulls first
