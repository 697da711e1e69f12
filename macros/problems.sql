{# The columns of a row of dq_problems. `problem` and `remedy` are SQL. #}
{% macro problem(severity, file, problem, remedy, row='source_row', participant='null') -%}
    '{{ severity }}' as severity,
    '{{ file if '.' in file else 'seeds/' ~ file ~ '.csv' }}' as file,
    cast({{ row }} as integer) as "row",
    cast({{ participant }} as varchar) as participant_id,
    {{ problem }} as problem,
    {{ remedy }} as remedy
{%- endmacro %}


{# A cell, cut short, for use in a message. #}
{% macro shown(value) -%}
    coalesce('''' || left({{ value }}, 60) || if(length({{ value }}) > 60, '…', '') || '''', '(blank)')
{%- endmacro %}


{# What a spreadsheet makes of an id that it takes for a date or a very large number. #}
{% macro looks_damaged(id) -%}
    regexp_full_match(
        lower({{ id }}),
        '\d{1,2}[-. ]+(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)([-. ]\d{2,4})?'
        || '|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d\d'
        || '|\d{1,2}[/.]\d{1,2}[/.](19|20)\d\d|\d{4}-\d\d-\d\d( 00:00:00)?|\d([.,]\d+)?e\+\d+'
    )
{%- endmacro %}


{# Names that would count as two though a reader takes them for one. #}
{% macro spelt_two_ways(file, noun, column, rows) -%}
    select {{ problem('error', file,
        "'The " ~ noun ~ " ' || " ~ shown(column) ~ " || ' differs from another only in letter case or in how a character is encoded.'",
        "'Spell each " ~ noun ~ " one way.'", row='min(source_row)') }}
    from {{ rows }}
    group by {{ column }}
    qualify {{ column }} > min({{ column }}) over (partition by {{ folded(column) }})
{%- endmacro %}


{% macro show_problems(most=40) %}
    {% if execute and flags.WHICH in ['build', 'run'] %}
        {% set found = run_query('select message from ' ~ this).columns[0].values() %}
        {% for message in found[:most] %}
            {% do log(message, info=true) %}
        {% endfor %}
        {% if found | length > most %}
            {% do log('... and ' ~ (found | length - most) ~ ' more in dq_problems.', info=true) %}
        {% endif %}
    {% endif %}
{% endmacro %}


{# Makes a model wait for the test on dq_problems, and stops `dbt run`, which runs no tests. #}
{% macro input_is_sound() -%}
    (
        select if(count(*) = 0, true, error('The input has errors: see dq_problems.'))
        from {{ ref('dq_problems') }}
        where severity = 'error'
    )
{%- endmacro %}
