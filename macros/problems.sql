{# The columns of a dq_ model, whose rules then give by name only those that they need. #}
{% macro problem_columns() -%}
    select
        '' as rule,
        '' as seed,
        0 as source_row,
        '' as participant_id,
        '' as value,
        '' as subject,
        '' as detail
    where false
{%- endmacro %}


{# Not through dbt's log, whose file would keep the quoted cells after they are deleted. #}
{% macro show_problems(most=40) %}
    {% if flags.WHICH in ['build', 'run'] and invocation_args_dict.get('log_level') != 'none' %}
        select if(severity = 'error', atwork_say_last(messages), atwork_say(messages))
        from (
            select
                severity,
                array_to_string(list(message)[:{{ most }}], chr(10)) || if(
                    count(*) > {{ most }}, format(e'\n... and {} more in dq_problems.', count(*) - {{ most }}), ''
                ) as messages
            from {{ this }}
            group by severity
        )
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
