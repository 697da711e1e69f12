{% test unique_key(model, columns) %}
    select {{ columns | join(', ') }} from {{ model }} group by all having count(*) > 1
{% endtest %}


{# Nulls pass. NaN and infinity, which `not_null` lets through, do not. #}
{% test in_range(model, column_name, min=none, max=none) %}
    select {{ column_name }}
    from {{ model }}
    where not isfinite({{ column_name }})
        {% if min is not none %} or {{ column_name }} < {{ min }} {% endif %}
        {% if max is not none %} or {{ column_name }} > {{ max }} {% endif %}
{% endtest %}


{% test every_row(model, condition) %}
    select 1 from {{ model }} where ({{ condition }}) is not true
{% endtest %}
