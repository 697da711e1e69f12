-- Of a model that reads suggested codes, no uncorrected figure gets through.
with claims as (
    select
        model,
        fits[1].place as model_place,
        fits[1].family as family,
        fits[1].paper_model as paper_model,
        unnest(claims, recursive := true)  -- noqa: AL03
    from {{ ref('int_model_results') }}
),

corrected as (
    select
        model,
        unnest(claims, recursive := true)  -- noqa: AL03
    from {{ ref('int_corrections') }}
),

judged as (
    select
        claims.* replace (
            {% for name in ['estimate', 'ci_low', 'ci_high', 'df', 'p_value'] %}
                if(corrections.model is null, claims.{{ name }}, corrected.{{ name }})
                    as {{ name }}
                {{ ',' if not loop.last }}
            {% endfor %}
        ),
        case
            when corrected.term is not null then 'corrected'
            when corrections.model is not null then 'withheld'
        end as correction,
        if(
            correction = 'withheld',
            coalesce(corrections.reason, 'The blind sample alone gives no test of it.'), null
        ) as reason,
        corrections.n_blind,
        corrected.weight,
        corrected.blind_low,
        corrected.blind_high
    from claims
    left join {{ ref('int_corrections') }} as corrections on claims.model = corrections.model
    left join corrected on claims.model = corrected.model and claims.term = corrected.term
)

select
    row_number() over (
        order by judged.paper_model is null, judged.model_place, judged.place
    ) as finding_order,
    judged.model,
    judged.term,
    judged.kind,
    judged.variable,
    judged.level,
    judged.base_level,
    judged.family,
    judged.estimate,
    judged.ci_low,
    judged.ci_high,
    judged.df,
    judged.p_value,
    judged.paper_model,
    paper.estimate as paper_estimate,
    paper.p_value as paper_p_value,
    sign(paper.estimate) * cast(paper.p_value < 0.05 as integer)
    = sign(judged.estimate) * cast(judged.p_value < 0.05 as integer) as paper_agrees,
    judged.correction,
    judged.reason,
    judged.n_blind,
    judged.weight as suggestions_weight,
    judged.blind_low as blind_ci_low,
    judged.blind_high as blind_ci_high
from judged
left join {{ ref('fct_model_terms') }} as paper
    on judged.paper_model = paper.model and judged.term = paper.term and judged.correction is null
order by finding_order
