-- Cohen's kappa on the utterances that both coders read. A null code pools the codes that
-- either of them gave there: codes that neither gave would only inflate agreement.
with pairs as (
    select readings.*, one.coder as coder_a, other.coder as coder_b
    from {{ ref('int_shared_readings') }} as readings,
        unnest(readings.readers) as one (coder),
        unnest(readings.readers) as other (coder)
    where one.coder < other.coder
),

material as (
    select cohort, coder_a, coder_b, count(*) as n_utterances from pairs
    group by all
),

codes as (
    select * from {{ ref('int_shared_codes') }}
    where cohort is null
),

given as (
    select
        pairs.cohort,
        pairs.coder_a,
        pairs.coder_b,
        codes.code,
        count(*) filter (list_contains(codes.coders, pairs.coder_a)) as n_by_a,
        count(*) filter (list_contains(codes.coders, pairs.coder_b)) as n_by_b,
        count(*) filter (list_has_all(codes.coders, [pairs.coder_a, pairs.coder_b])) as n_by_both
    from pairs
    inner join codes using (participant_id, turn, speaker)
    group by all
    having n_by_a + n_by_b > 0
),

tallies as (
    select
        material.cohort,
        material.coder_a,
        material.coder_b,
        given.code,
        material.n_utterances,
        sum(material.n_utterances) as n_decisions,
        sum(given.n_by_a) as by_a,
        sum(given.n_by_b) as by_b,
        sum(given.n_by_both) as by_both
    from material
    inner join given
        on
            material.cohort is not distinct from given.cohort
            and material.coder_a = given.coder_a
            and material.coder_b = given.coder_b
    group by
        material.cohort,
        material.coder_a,
        material.coder_b,
        material.n_utterances,
        rollup(given.code)
)

select
    cohort,
    coder_a,
    coder_b,
    code,
    n_utterances,
    1 - (by_a + by_b - 2 * by_both) / n_decisions as agreement,
    1 - (by_a + by_b - 2 * by_both) * n_decisions
    / nullif(by_a * (n_decisions - by_b) + by_b * (n_decisions - by_a), 0) as kappa
from tallies
order by cohort nulls first, coder_a, coder_b, code nulls first
