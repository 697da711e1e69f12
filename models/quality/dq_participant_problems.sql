-- Accounts for everyone whose data are incomplete, or beyond the English defaults.
{% set gaps = [
    ('n_turns = 0', 'has no transcript, and counts as not having used the model.',
        'Import the transcript, unless this is a control participant.'),
    ('n_turns > 0 and n_codes = 0', 'has no codes that count, so their usage is unknown and they enter no regression.',
        'Code the transcript, and check coder_rule.'),
    ('n_codes > 0 and n_response_codes = 0', 'has no subtask codes on responses, so their usage is 0.',
        'Code the responses too.'),
    ('n_codes > 0 and n_unread > 0', 'has utterances that no coder read, which count as mentioning nothing.',
        'Finish the coding, and update coverage.csv.'),
    ('report_words = 0', 'has no report, or an empty one, so their usage is unknown.', 'Import the report.'),
    ('report_words between 1 and 19', 'has a report shorter than one 20-word chunk.',
        'Check that the whole report was imported.'),
    ('n_graded = 0', 'has no grades, and enters no regression.', 'Import the grades.'),
    ('is_unspaced', 'has text in a script without spaces, which word counts, chunks and tracing cannot divide.',
        'Put spaces between its words with a segmenter, and choose models for the language.'),
    ('is_foreign and not is_unspaced', 'has text with few stop words: it may be code, or in another language.',
        'For another language, change stop_words.csv, similarity_model and embedding_model. Numbers are read as in 1,234.5.'),
] %}

select {{ problem('warning', 'participants',
    shown('participant_id') ~ " || ' is excluded: ' || excluded",
    "'To bring them back, clear the cell.'") }}
from {{ ref('stg_participant_profiles') }}
where excluded is not null

{% for condition, gap, remedy in gaps %}
    union all
    select {{ problem('warning', 'participants', shown('participant_id') ~ " || ' " ~ gap ~ "'",
        sql_text(remedy), participant='participant_id') }}
    from {{ ref('stg_participant_profiles') }}
    where {{ condition }}
{% endfor %}

union all
select {{ problem('warning', 'participants', "'The study has no participants yet.'",
    "'Add data with atwork import.'", row='null') }}
where not exists (select 1 from {{ ref('stg_participants') }})
