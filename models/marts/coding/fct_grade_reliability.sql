-- Ordinal alpha's distance between two levels is the difference of their mid-ranks, so it is
-- one less the ratio of two variances of ranks. Kappa has quadratic weights.
with ranked as (
    select
        *,
        rank() over (partition by cohort, grade order by level)
        + (count(*) over (partition by cohort, grade, level) - 1) / 2 as mid_rank
    from {{ ref('int_shared_grades') }}
),

items as (
    select
        *,
        var_samp(mid_rank) over (partition by cohort, grade, participant_id, task, subtask_id)
            as within
    from ranked
),

pairs as (
    select
        one.cohort,
        grade,
        2 * covar_pop(one.level, other.level) / nullif(
            var_pop(one.level) + var_pop(other.level) + (avg(one.level) - avg(other.level)) ** 2, 0
        ) as kappa,
        count(*) as n_items
    from ranked as one
    inner join ranked as other using (participant_id, task, subtask_id, grade)
    where one.grader_id < other.grader_id and other.cohort is null
    group by one.cohort, grade, one.grader_id, other.grader_id
),

kappas as (
    select cohort, grade, weighted_avg(kappa, n_items) as kappa from pairs
    group by cohort, grade
)

select
    items.cohort,
    items.grade,
    count(distinct row(items.participant_id, items.task, items.subtask_id)) as n_items,
    round(1 - avg(items.within) / nullif(var_samp(items.mid_rank), 0), 10) as alpha,
    round(any_value(kappas.kappa), 10) as kappa
from items
inner join kappas on items.cohort is not distinct from kappas.cohort and items.grade = kappas.grade
group by items.cohort, items.grade
order by items.cohort nulls first, items.grade
