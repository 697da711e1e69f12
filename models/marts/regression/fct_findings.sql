with claims as (
    select
        model,
        fits[1].place as model_place,
        fits[1].family as family,
        fits[1].paper_model as paper_model,
        unnest(claims, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
)

select
    row_number() over (
        order by claims.paper_model is null, claims.model_place, claims.place
    ) as finding_order,
    claims.model,
    claims.term,
    claims.kind,
    claims.variable,
    claims.level,
    claims.base_level,
    claims.family,
    claims.estimate,
    claims.ci_low,
    claims.ci_high,
    claims.df,
    claims.p_value,
    claims.paper_model,
    paper.estimate as paper_estimate,
    paper.p_value as paper_p_value,
    sign(paper.estimate) * cast(paper.p_value < 0.05 as integer)
    = sign(claims.estimate) * cast(claims.p_value < 0.05 as integer) as paper_agrees
from claims
left join {{ ref('fct_model_terms') }} as paper
    on claims.paper_model = paper.model and claims.term = paper.term
order by finding_order
