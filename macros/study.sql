{% macro setting(name) -%}
    (select stg_settings.{{ name }} from {{ ref('stg_settings') }} as stg_settings)
{%- endmacro %}


{# The ref tells the ledger that a model's columns follow the settings. #}
{% macro grade_names() %}
    {% do ref('stg_settings') %}
    {{ return(fetch_list('atwork_grade_names(' ~ sql_text(tojson(var('grade_scales', {}))) ~ ')')) }}
{% endmacro %}


{% macro attempt_tallies() %}
    {{ return([
        'n_turns', 'prompt_words', 'response_words', 'n_unread', 'n_codes', 'n_subtask_codes',
        'n_response_codes', 'n_documents', 'report_words', 'n_graded',
    ]) }}
{% endmacro %}


{% macro chunk_sizes() %}
    {{ return(fetch_list('atwork_chunk_sizes()') | map('int') | list) }}
{% endmacro %}


{# Sorted first, so that the last digit does not depend on the order of rows. #}
{% macro stable_avg(value) -%}
    list_avg(list_sort(list({{ value }})))
{%- endmacro %}


{% macro stable_sum(value) -%}
    list_sum(list_sort(list({{ value }})))
{%- endmacro %}


{# The vars given for our settings, and all that were given on the command line, as JSON. #}
{% macro given_settings() %}
    {% set given = {} %}
    {% do given.update(invocation_args_dict.get('vars') or {}) %}
    {% for name in fetch_list('atwork_setting_names()') %}
        {% do given.update({name: var(name, none)}) %}
    {% endfor %}
    {{ return(tojson(given, sort_keys=true)) }}
{% endmacro %}


{# The columns that a model's YAML describes, which are known before it is built. #}
{% macro described_columns(name) %}
    {{ return(graph.nodes['model.' ~ model.package_name ~ '.' ~ name].columns if execute else {}) }}
{% endmacro %}


{% macro show_results() %}
    {% if flags.WHICH in ['build', 'run'] %}
        select atwork_say_last(if(
            exists (from {{ this }}),
            format(
                'Results are in study.duckdb: start with fct_findings and fct_attempts. '
                || '{} of {} regressions were estimated (see fct_model_fits). `atwork report` writes them up.',
                count(*) filter (status in ('ok', 'boundary')),
                count(*) filter (role != 'replication' or n_obs is distinct from 0)
            ),
            'Some tables are not from the present inputs, so fct_build is empty. Build them all.'
        ))
        from {{ this.incorporate(path={'identifier': 'fct_model_fits'}) }}
    {% endif %}
{% endmacro %}


{% macro covers(coverage, said) -%}
    {{ said }}.turn between coalesce({{ coverage }}.first_turn, {{ said }}.turn) and coalesce({{ coverage }}.last_turn, {{ said }}.turn)
    and {{ said }}.speaker = coalesce({{ coverage }}.speaker, {{ said }}.speaker)
{%- endmacro %}
