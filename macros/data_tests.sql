{# dbt's own opens a transaction and writes a file for each test, which is a third of its time. #}
{% materialization test, adapter='duckdb' %}
    {% if is_analysts_own() or should_store_failures() %}
        {{ return(dbt.materialization_test_default()) }}
    {% endif %}
    {% set query = get_test_sql(sql, config.get('fail_calc'), config.get('warn_if'), config.get('error_if'), config.get('limit')) %}
    {% set response, table = adapter.execute(query, fetch=true) %}
    {% do store_result('main', response=response, agate_table=table) %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
