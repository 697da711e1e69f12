{{ config(post_hook='{{ show_results() }}') }}

-- Every other table leads to one of these, so the row vouches for them all.
{% for table in [
    'dim_participants',
    'dim_subtasks',
    'dq_cohort_expectations',
    'fct_code_disagreements',
    'fct_code_reliability',
    'fct_findings',
    'fct_grade_disagreements',
    'fct_grade_reliability',
    'fct_inductive_cohorts',
    'fct_inductive_subtasks',
    'fct_model_comparisons',
    'fct_model_contrasts',
    'fct_model_dropped_rows',
    'fct_model_fits',
    'fct_model_marginal_effects',
    'fct_model_means',
    'fct_model_participant_effects',
    'fct_model_predictions',
    'fct_model_proportional_odds',
    'fct_model_robustness',
    'fct_model_terms',
    'fct_models',
    'fct_report_numbers',
    'fct_report_spans',
    'fct_suggestion_agreement',
    'fct_turn_review',
    'fct_usage_loadings',
    'int_strongest_pairs',
] %}
-- depends_on: {{ ref(table) }}
{% endfor %}

select
    atwork_input_fingerprint() as input_fingerprint,
    atwork_code_fingerprint() as code_fingerprint,
    given_settings,
    atwork_versions() as versions
from {{ ref('stg_invocation') }}
where atwork_are_current({{ sql_texts(parent_tables()) }}) and {{ input_is_sound() }}
