-- {value} is a cell, which may be private. {subject} and {detail} are ids and column names.
-- {tasks} names the tasks that are in the detail, if there are any.
with errors (rule, wording, remedy) as (
    values
    ('unreadable_row', '{subject}', '{detail}'),
    ('bad_setting', '{subject}', '{detail}'),
    (
        'unfinished_import', 'An import was cut short, so the seeds may hold only part of it.',
        'Run `atwork check`, which restores them, then repeat the import.'
    ),
    (
        'repeated_key', 'The row repeats row {detail} in {subject}.',
        'Delete one of the two, or correct it. A spreadsheet may have cut 1.10 to 1.1, or 007 to 7.'
    ),
    (
        'repeated_document',
        'The row repeats the name or the text of another document of the same attempt.',
        'Delete one of the two, or give each document its own name.'
    ),
    ('blank_cell', 'The {subject} is blank.', 'Fill it in, or delete the row.'),
    (
        'not_a_count', 'The {subject} {value} is not a whole number from 0 up.',
        'Write it in digits, such as 3.'
    ),
    (
        'unclear_time', 'The sent_at {value} is not one clear date and time.',
        'Write it as 2026-03-01 14:05:00, or leave it blank.'
    ),
    (
        'spelt_two_ways',
        'The {subject} {value} differs from another only in letter case or in how a character '
        || 'is encoded.',
        'Spell each {subject} one way.'
    ),
    ('unknown_id', 'Unknown {subject} {value}.', '{detail}'),
    (
        'code_without_utterance', 'There is no {subject} utterance at turn {detail} of {value}.',
        'Correct the turn or the speaker, or add the utterance.'
    ),
    (
        'quote_not_found', 'The quote {value} is not in its utterance.',
        'Copy it from utterances.csv, or correct the turn or the speaker.'
    ),
    (
        'wrong_quote_start',
        'The quote repeats in its utterance, and quote_start is not where one of them starts.',
        'Count the characters before the quote, with a line break as one.'
    ),
    ('not_yes_or_no', 'The cell {value} of {subject} is unclear.', 'Write true or false.'),
    (
        'settled_without_code', 'The code is settled as applying, but no coder gave it there.',
        'Correct the row, or add the code to codes.csv.'
    ),
    (
        'stale_stand_ins', 'The suggestion is damaged, or no longer fits its utterance or code.',
        'Run `atwork suggest` again, or turn use_suggestions off.'
    ),
    (
        'missing_stand_ins',
        'Suggestions are missing for {detail} participant(s), such as ''{subject}''.',
        'Run `atwork suggest`, or turn use_suggestions off.'
    ),
    ('coverage_reversed', 'first_turn is after last_turn.', 'Swap them.'),
    (
        'code_outside_coverage',
        '{value} coded turn {detail}, which coverage.csv says they did not read.',
        'Widen their range in coverage.csv, or delete the code.'
    ),
    (
        'dependency_of_non_siblings',
        'The subtasks ''{subject}'' and ''{detail}'' are not siblings.',
        'Put the dependency between their ancestors that share a parent.'
    ),
    (
        'code_is_a_subtask', 'The code {value} is also a subtask id.',
        'Rename it, or delete the row: the codebook is for inductive codes only.'
    ),
    ('cycle', 'These subtasks form a cycle: {subject}.', 'Remove or correct one of the links.'),
    (
        'grade_off_scale', 'The {subject} {value} is not on the scale {detail}.',
        'Write one whole number on the scale, leave it blank, or change grade_scales.'
    ),
    (
        'text_too_long', 'The {subject} has more than {detail} words.',
        'Check that the cell holds one text, and leave out raw data.'
    ),
    (
        'covariate_named_as_measure', 'The column {subject} has the name of a measure.',
        'Rename it.'
    ),
    (
        'covariate_in_both_seeds', 'The column {subject} is in participants.csv too.',
        'Keep it there if it describes the person, and here if it describes the attempt.'
    ),
    (
        'attempt_excluded', 'The column excluded leaves no attempt out: only people are excluded.',
        'Rename it and use it in a model''s filter, or delete the attempt''s rows from the seeds.'
    ),
    (
        'modelled_task_of_participants',
        'A regression uses task, which is the task of an attempt, and not this file''s column.',
        'Rename the column, and use the new name wherever regressions.csv means it.'
    ),
    (
        'grade_named_as_measure', 'The grade {subject}, or its mean, has the name of a measure.',
        'Rename it in grade_scales and in grades.csv.'
    ),
    (
        'misspelt_grade', 'No row has the grade {detail}, and the column {subject} looks like it.',
        'Rename the column to {detail}, or to something unlike it.'
    ),
    (
        'task_left_blank',
        '{participant} has no task here, but ''{subject}'' in {detail}.csv, so the two would not '
        || 'be matched.',
        'Fill in the task on these rows. If they are of another task, write its name, or main.'
    ),
    (
        'turn_of_two_tasks', 'The prompt and the response of turn {subject} differ in their task.',
        'Give both the same task. Turns are numbered through all of a person''s tasks.'
    ),
    (
        'unclear_modelled_number',
        'The {subject} {value} is not a clear number, and a regression uses the column.',
        'Write plain digits with a decimal point, or leave the cell blank. If it is a factor, '
        || 'write C({subject}) in formulas.'
    )
),

warnings (rule, wording, remedy) as (
    values
    (
        'unclear_number',
        'The {subject} {value} is not a clear number, which makes the whole column a factor.',
        'Write plain digits with a decimal point, or leave the cell blank.'
    ),
    (
        'level_spelt_two_ways',
        'The {subject} {value} differs from another only in letter case or spacing, and counts as '
        || 'a level of its own.',
        'Spell each level one way.'
    ),
    (
        'covariate_hides_measure',
        'The column {subject} has the name of a measure in fct_attempts. Formulas see this column.',
        'Rename it, if they should see the measure too.'
    ),
    (
        'task_of_participants',
        'The column task sets no task here, and formulas see it as participant_task.',
        'Rename it. Tasks belong in attempts.csv, utterances.csv, reports.csv and grades.csv.'
    ),
    (
        'undeclared_grade', 'The column {subject} holds numbers, but is not a grade and is unused.',
        'If it is a grade, add it to grade_scales in dbt_project.yml, as in {subject}: [1, 5].'
    ),
    (
        'attempt_not_listed',
        '{participant} has no row in attempts.csv for the task ''{subject}'', so its columns are '
        || 'missing there.',
        'Add the row, or correct the task.'
    ),
    (
        'damaged_id', 'The id {value} looks as if a spreadsheet had made a date or number of it.',
        'Restore the id, and format the column as text before saving.'
    ),
    (
        'repeated_quote', 'The quote repeats in its utterance; the first one is used.',
        'To choose another, give quote_start.'
    ),
    (
        'reader_without_codes', 'The coder {value} has no codes at all.',
        'Check the spelling: they count as a reader who found nothing.'
    ),
    (
        'stale_suggestions',
        'The suggestion is damaged, or no longer fits its utterance or code, so none is compared '
        || 'with the blind codes.',
        'Run `atwork suggest` again.'
    ),
    (
        'model_labelled',
        'Suggestions stand in for the {subject} codes of {detail} participant(s), so the results '
        || 'are model-labelled. Only fct_findings is corrected for their errors.',
        'Say so when you publish, or turn use_suggestions off.'
    ),
    (
        'blind_sample_has_gaps',
        'The blind sample passes over {detail} participant(s) of the random draw, such as '
        || '''{subject}''. If it is not random, the corrected findings are biased.',
        'Have them coded blind with `atwork code`, unless you drew a random sample of your own.'
    ),
    (
        'only_child', 'The subtask ''{subject}'' has only this one child.',
        'Merge the two or add a sibling: the extra level lengthens distances.'
    ),
    ('faulty_regression', 'The model {subject} will not be fitted.', '{detail}'),
    ('no_participants', 'The study has no participants yet.', 'Add data with atwork import.'),
    ('excluded', '{participant} is excluded: {value}.', 'To bring them back, clear the cell.'),
    (
        'no_transcript',
        '{participant} has no transcript{tasks}, and counts as not having used the model.',
        'Import the transcript, unless the work was done without the model.'
    ),
    (
        'not_coded',
        '{participant} has no codes of subtasks that count{tasks}, so their usage by subtask is '
        || 'unknown.',
        'Code the transcript with `atwork code`, or import its codes, and check coder_rule.'
    ),
    (
        'responses_not_coded',
        '{participant} has no subtask codes on responses{tasks}, so their usage is 0.',
        'Code the responses too, unless they mention no subtask.'
    ),
    (
        'partly_read',
        '{participant} is only partly coded{tasks}, so what those codes would measure is unknown.',
        'Finish the transcript with `atwork code`. If you meant to stop there, widen the range in '
        || 'coverage.csv: the rest then counts as having no codes.'
    ),
    (
        'attachment_without_text',
        '{participant} attached a file whose text is not in the study, so an echo of it counts '
        || 'as the model''s.',
        'If it is their own writing, put its text in the column attached.'
    ),
    (
        'no_report',
        '{participant} has no report{tasks}, or an empty one, so their usage is unknown.',
        'Import the report.'
    ),
    (
        'short_report', '{participant} has a report{tasks} shorter than one 20-word chunk.',
        'Check that the whole report was imported.'
    ),
    (
        'no_grades', '{participant} has no grades{tasks}.',
        'Grade the report with `atwork grade`, or import the grades.'
    ),
    (
        'unspaced_script',
        '{participant} has text in a script without spaces, which word counts, chunks and '
        || 'tracing cannot divide.',
        'Put spaces between its words with a segmenter, and choose models for the language.'
    ),
    (
        'few_stop_words',
        '{participant} has text with few stop words: it may be code, or in another language.',
        'For another language, change stop_words.csv, similarity_model and embedding_model.'
    )
)

select rule, 'error' as severity, wording, remedy from errors
union all
select rule, 'warning', wording, remedy from warnings
