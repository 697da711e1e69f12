{# "4,189 thousand" also matches a plain 4189, but not "4,189 million". #}
{% macro number_keys(relation) -%}
    select
        *,
        unnest([
            concat('amount ', amount, is_percent),
            if(is_scaled, 'scaled ' || face_amount, if(is_percent, null, 'plain ' || amount))
        ]) as offers,
        unnest([
            concat('amount ', amount, is_percent),
            if(is_scaled, 'plain ' || face_amount, if(is_percent, null, 'scaled ' || amount))
        ]) as seeks
    from {{ relation }}
{%- endmacro %}
