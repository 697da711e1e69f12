{#
    Section 4.1.3: the numbers in the `text` column of a relation, with its `keys` columns.
    One pattern cuts the whole text into pieces, so that each number's place is known. RE2
    cannot look ahead: where a rule depends on what follows, it takes that as a piece too.
#}
{% macro numbers_in(relation, keys) %}
    {% set month = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b' %}
    {% set day = '(?:[12]\\d|3[01]|0?[1-9])' %}
    {% set line_start = '(?m:^)[ \\t#*>]*' %}
    {% set not_numbers = [
        '(?i:https?://|www\\.|doi:)[^\\s)\\]>]+',
        '\\x{e200}[^\\x{e201}]{0,200}\\x{e201}|【[^】]{0,200}】',
        '\\[\\^?\\d{1,3}(?:(?:, |[-–;] ?)\\d{1,3}|,\\d{1,2})*\\]',
        line_start ~ '(?:\\d{1,3}(?:\\.\\d{1,2})*[.)]|\\(\\d{1,2}\\))\\**[ \\t]',
        line_start ~ '\\d{1,2}\\.\\d{1,2} \\**\\p{Lu}\\p{Ll}',
        '\\d{4}[-/]\\d{1,2}[-/]' ~ day ~ '\\b',
        day ~ '/' ~ day ~ '/\\d{2,4}\\b|' ~ day ~ '-(?:' ~ day ~ '-\\d{4}|' ~ month ~ '-\\d{2,4})\\b',
        '\\d+(?:\\.\\d+){2,}',
        '(?:FY ?)?(?:19|20)\\d\\d[-–/][0-3]\\d(?:[.,]?(?:\\s|$)|[;:)])',
        '(?:[01]?\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d)?\\b',
        month ~ '\\.? ' ~ day ~ '(?:[.,]?(?:\\s|$)|[;:)*|])',
        day ~ ' ' ~ month,
        '\\d+(?:st|nd|rd|th|0s)\\b',
    ] | join('|') %}
    {% set number = '((?:[$€£¥]|USD|EUR|GBP)\\p{Zs}?\\(?)?(\\d{1,3}(?:,\\d{3})+(?:\\.\\d+)?|\\d+(?:\\.\\d+)?|\\B\\.\\d+)'
        ~ '(?:\\)?\\p{Zs}?(%|(?i:per ?cent|pct)\\b)'
        ~ '|((?i:[\\s\\p{Zs}-]?(?:thousand|million|billion|trillion|mn|bn|tn)|k|mm?|b)| (?:K|MM?|B))\\b)?' %}
    {# Runs of words are one piece, for speed; they stop where http, www or doi may begin. #}
    {% set word_end = '(?:[\\pL_]|\\d+(?:[.,]\\d+)*)*' %}
    {% set prose = '\\pL' ~ word_end ~ '(?:,? [a-ce-gi-vx-z]' ~ word_end ~ ')*' %}
    with pieces as (
        select {{ keys }}, unnest(cut) as piece, generate_subscripts(cut, 1) as place
        from (
            select
                {{ keys }},
                regexp_extract_all(text, '{{ not_numbers }}|{{ number }}|{{ prose }}|(?s:.)') as cut
            from {{ relation }}
        )
    ),

    placed as (
        select
            *,
            sum(length(piece)) over (partition by {{ keys }} order by place rows unbounded preceding)
                as end_char
        from pieces
    ),

    split as (
        select *, regexp_extract(piece, '{{ number }}', ['currency', 'digits', 'percent', 'scale']) as part
        from placed
        where regexp_full_match(piece, '{{ number }}')
    ),

    parsed as (
        select
            *,
            replace(part.digits, ',', '') as digits,
            case left(regexp_extract(lower(part.scale), '\pL+'), 2)
                when '' then 0
                when 'th' then 3
                when 'k' then 3
                when 'tr' then 12
                when 'tn' then 12
                else if(contains(lower(part.scale), 'b'), 9, 6)
            end as exponent
        from split
    )

    select
        {{ keys }},
        cast(end_char - length(piece) as integer) as start_char,
        piece as written,
        try_cast(digits || 'e' || exponent as decimal(38, 12)) as amount,
        case
            when exponent > 0 and not regexp_full_match(digits, '1?\d|20')
                then try_cast(digits as decimal(38, 12))
        end as face_amount,
        part.percent != '' as is_percent,
        exponent > 0 as is_scaled
    from parsed
    where amount is not null and not regexp_full_match(piece, '0*(1?\d|20)|19\d\d|20\d\d|2100')
{% endmacro %}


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
