{# The rows of int_formula_columns that meet a condition; none until that table is built. #}
{% macro formula_columns(condition='true') %}
    {% set listed = ref('int_formula_columns') %}
    {% set query = 'from ' ~ listed ~ ' where ' ~ condition ~ ' order by name' %}
    {{ return(run_query(query).rows if execute and load_relation(listed) else []) }}
{% endmacro %}


{# A seed's own columns side by side, each as numbers if all its values are. #}
{% macro covariates(seed, keys) -%}
    select
        {% for column in formula_columns('source = ' ~ sql_text(seed)) %}
        any_value({{ 'answer' if column.is_text else 'number' }})
            filter (covariate = {{ sql_text(column.source_name) }}) as {{ sql_name(column.name) }},
        {% endfor %}
        {{ keys | join(', ') }}
    from {{ ref('int_covariates') }}
    where seed = {{ sql_text(seed) }}
    group by {{ keys | join(', ') }}
{%- endmacro %}


{# A post-hook for the tables whose columns vary by study, and so cannot all be in YAML. #}
{% macro describe_formula_columns() %}
    {% set comments = [] %}
    {% for column in formula_columns(
        'not is_hidden and name in (select column_name from duckdb_columns() where comment is null and '
        ~ 'schema_name = ' ~ sql_text(this.schema) ~ ' and table_name = ' ~ sql_text(this.identifier) ~ ')'
    ) %}
        {% do comments.append('comment on column ' ~ this ~ '.' ~ sql_name(column.name) ~ ' is ' ~ sql_text(column.description)) %}
    {% endfor %}
    {% do run_query(comments | join(';')) if comments %}
{% endmacro %}


{# Joins each model of the setting formula_tables whose key columns are these. #}
{% macro join_formula_tables(keys) %}
    {% do ref('stg_settings') %}
    {% set given = var('formula_tables', none) or [] %}
    {% set names = given if given is sequence and given is not string else [given] %}
    {% set taken = formula_columns() | map(attribute='name') | list if names or not execute else [] %}
    {% for name in names | map('string') | unique %}
        {% set table = ref(name) %}
        {% if execute and table.is_cte %}
            {% do refuse_formula_table(name, 'is ephemeral. Make it a table or a view.') %}
        {% elif execute and load_relation(table) %}
            {% set columns = run_query('describe from ' ~ table).rows %}
            {% set own_keys = formula_table_keys(name, columns) %}
            {% set selected = [] %}
            {% for row in columns if row[0] | lower not in own_keys %}
                {% set column, type = row[0], row[1] %}
                {% if column | lower in taken %}
                    {% do refuse_formula_table(name, 'has a column ' ~ column ~ ', and formulas have one of that name already. Rename it, or leave it out.') %}
                {% endif %}
                {% do taken.append(column | lower) %}
                {# A sum or a literal such as 0.5 has one of these types, which NumPy lacks. #}
                {% set cast = '::double' if type.startswith('DECIMAL') or type.endswith('HUGEINT') else '' %}
                {% do selected.append(sql_name(column) ~ cast ~ ' as ' ~ sql_name(column)) %}
            {% endfor %}
            {% if own_keys == keys %}
                {% set key = keys | join(', ') %}
                {% set blank = keys | join(' is null or ') ~ ' is null' %}
                {% for row in run_query('select ' ~ key ~ ' from ' ~ table ~ ' group by all having count(*) > 1 or ' ~ blank ~ ' order by all limit 1') %}
                    {% do refuse_formula_table(name, 'must have one row per ' ~ key ~ ', and (' ~ row | join(', ') ~ ') is repeated or incomplete.') %}
                {% endfor %}
left join (select {{ (keys + selected) | join(', ') }} from {{ table }}) using ({{ key }})
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The columns that show a model's level. Each needs those before it, and all must be text. #}
{% macro formula_table_keys(name, columns) %}
    {% set types = {} %}
    {% for column in columns %}
        {% do types.update({column[0] | lower: column[1]}) %}
    {% endfor %}
    {% set depth = 3 if 'subtask_id' in types else 2 if 'task' in types else 1 %}
    {% set keys = ['participant_id', 'task', 'subtask_id'][:depth] %}
    {% for key in keys if types.get(key) != 'VARCHAR' %}
        {% do refuse_formula_table(name, 'needs the text column ' ~ key ~ '. Its key is participant_id; or that and task; or those and subtask_id.') %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}


{% macro refuse_formula_table(name, fault) %}
    {% do exceptions.raise_compiler_error('The model ' ~ name ~ ', in formula_tables, ' ~ fault) %}
{% endmacro %}
