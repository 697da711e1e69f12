{% macro setting(name) -%}
    (select stg_settings.{{ name }} from {{ ref('stg_settings') }} as stg_settings)
{%- endmacro %}


{% macro grade_names() %}
    {{ return(['completeness', 'output_quality', 'room_for_improvement', 'satisfactory']) }}
{% endmacro %}


{# Sorted first, so that the last digit does not depend on the order of rows. #}
{% macro stable_avg(value) -%}
    list_avg(list_sort(list({{ value }})))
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


{# A run on other inputs makes the results stale until a whole build stamps them again. #}
{% macro withdraw_stale_stamp() %}
    {% set stamp = adapter.get_relation(this.database, this.schema, 'fct_build') %}
    {% if stamp %}
        delete from {{ stamp }}
        where (input_fingerprint, given_settings)
            not in (select (input_fingerprint, given_settings) from {{ this }})
    {% endif %}
{% endmacro %}


{% macro all_ancestors_selected() %}
    {% set pending = [model.unique_id] if execute else [] %}
    {% for _ in graph.nodes if pending %}
        {% if loop.index0 < pending | length %}
            {% for parent in graph.nodes[pending[loop.index0]].depends_on.nodes | default([]) %}
                {% if parent in graph.nodes and parent not in pending %}
                    {% do pending.append(parent) %}
                {% endif %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return(pending | reject('in', selected_resources) | list | length == 0) }}
{% endmacro %}


{% macro show_results() %}
    {% if execute and flags.WHICH in ['build', 'run'] %}
        {% set fits = run_query("select count(*) filter (status in ('ok', 'boundary')), count(*) from " ~ this.incorporate(path={'identifier': 'fct_model_fits'}))[0] %}
        {% do log('Results are in ' ~ target.path ~ ': start with fct_participant_subtasks and fct_model_terms. '
            ~ fits[0] ~ ' of ' ~ fits[1] ~ ' regressions were estimated (see fct_model_fits). `atwork report` writes them up.', info=true) %}
    {% endif %}
{% endmacro %}


{% macro covers(coverage, turn) -%}
    {{ turn }} between coalesce({{ coverage }}.first_turn, {{ turn }}) and coalesce({{ coverage }}.last_turn, {{ turn }})
{%- endmacro %}
