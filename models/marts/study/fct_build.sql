{{ config(post_hook='{{ show_results() }}') }}

-- Built last, so that its row vouches for all that the report reads.
{% for table in [
    'dim_participants',
    'dim_subtasks',
    'dq_cohort_expectations',
    'fct_code_reliability',
    'fct_grade_reliability',
    'fct_report_spans',
    'fct_report_numbers',
    'fct_usage_loadings',
    'fct_models',
    'int_strongest_pairs',
    'fct_model_fits',
    'fct_model_terms',
    'fct_model_comparisons',
    'fct_model_dropped_rows',
    'fct_model_predictions',
    'fct_model_proportional_odds',
    'fct_model_robustness',
    'fct_model_participant_effects',
] %}
-- depends_on: {{ ref(table) }}
{% endfor %}

select
    input_fingerprint,
    given_settings,
    atwork_versions() as versions
from {{ ref('stg_invocation') }}
where {{ 'true' if all_ancestors_selected() else 'false' }}
