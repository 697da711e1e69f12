{#
    Each table is entered in the ledger as it is built: see atwork.build.ledger. dbt calls this
    first and last in every model, so no study needs a hook in its own dbt_project.yml.
#}
{% macro run_hooks(hooks, inside_transaction=true) %}
    {% if hooks is sameas pre_hooks and not inside_transaction %}
        {% do open_entry() %}
    {% endif %}
    {% do dbt.run_hooks(hooks, inside_transaction) %}
    {% if hooks is sameas post_hooks and not inside_transaction %}
        {% do close_entry() %}
    {% endif %}
{% endmacro %}


{% macro parent_tables() %}
    {% set names = [] %}
    {% for parent in model.depends_on.nodes | default([]) if execute and parent in graph.nodes %}
        {% do names.append(graph.nodes[parent].alias) %}
    {% endfor %}
    {{ return(names | sort) }}
{% endmacro %}


{% macro ledger_entry() -%}
    {{ sql_text(tojson(
        {'name': model.alias, 'parents': parent_tables(), 'runs_models': 'language' in model.tags}
    )) }}
{%- endmacro %}


{% macro open_entry() %}
    {% do run_query('select atwork_open_entry(' ~ ledger_entry() ~ ', ' ~ sql_text(given_settings()) ~ ')') %}
{% endmacro %}


{% macro close_entry() %}
    {% do run_query('select atwork_close_entry(' ~ ledger_entry() ~ ')') %}
{% endmacro %}
