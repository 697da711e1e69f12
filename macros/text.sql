{% macro sql_text(value) -%}
    '{{ value | replace("'", "''") }}'
{%- endmacro %}


{% macro sql_name(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}


{% macro sql_texts(values) -%}
    cast([{% for value in values %}{{ sql_text(value) }}, {% endfor %}] as varchar[])
{%- endmacro %}


{% macro fetch_list(expression) %}
    {{ return(run_query('select unnest(' ~ expression ~ ')').columns[0].values() if execute else []) }}
{% endmacro %}


{# Unicode white space, for use inside a regular expression's brackets. #}
{% macro spaces() -%}
    \s\x{0b}\x{85}\p{Z}
{%- endmacro %}


{% macro words(text) -%}
    regexp_extract_all({{ text }}, '[^{{ spaces() }}]+')
{%- endmacro %}


{% macro without_spaces(text) -%}
    regexp_replace({{ text }}, '[{{ spaces() }}]+', '', 'g')
{%- endmacro %}


{% macro letters(text) -%}
    regexp_replace(lower({{ text }}), '[^\pL\pN]+', '', 'g')
{%- endmacro %}


{# A plain cast would round 1.5 to 2. #}
{% macro whole_number(text) -%}
    try_cast(regexp_extract({{ text }}, '^([-+]?\d+)([.,]0{1,2})?$', 1) as integer)
{%- endmacro %}
