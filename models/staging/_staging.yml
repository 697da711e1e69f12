models:
  - name: stg_codebook
    description: One row per row of codebook.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: code
        description: The inductive code.
      - name: name
        description: The name that people read.
      - name: description
        description: The free-text description, if any.

  - name: stg_codes
    description: One row per row of codes.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: code
        description: A subtask id, or an inductive code of the codebook.
      - name: coder
        description: Who coded; (unnamed) where no name is given.
      - name: quote
        description: The coded words; null for the whole utterance.
      - name: quote_start
        description: Where the quote starts, in code points from 0.

  - name: stg_covariates
    description: One row per included participant and covariate that has a value.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row, covariate]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: covariate
        description: The column's name, in lower case.
      - name: answer
        description: The cell as it was written.
      - name: number
        description: The cell as a number, if it is one.

  - name: stg_coverage
    description: One row per row of coverage.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: coder
        description: Who coded; (unnamed) where no name is given.
      - name: participant_id
        description: The participant.
      - name: first_turn
        description: The first turn read; null from the start.
      - name: last_turn
        description: The last turn read; null to the end.

  - name: stg_dependencies
    description: One row per row of dependencies.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: before_id
        description: The subtask that comes first.
      - name: after_id
        description: The sibling that follows it.

  - name: stg_grade_sheets
    description: One row per row of grades.csv, with the grades as text.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: subtask_id
        description: The subtask.
      - name: grader_id
        description: Who graded; (unnamed) where no name is given.
      - name: completeness
        description: How far the subtask was done.
      - name: output_quality
        description: How good the work on the subtask is.
      - name: room_for_improvement
        description: How much better the work could have been.
      - name: satisfactory
        description: Whether the work is acceptable.
      - name: comment
        description: The grader's comment.

  - name: stg_grades
    description: One row per grade that a grader gave.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row, grade]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: subtask_id
        description: The subtask.
      - name: grader_id
        description: Who graded; (unnamed) where no name is given.
      - name: grade
        description: >-
          Which grade: completeness, output_quality, room_for_improvement or satisfactory.
      - name: answer
        description: The cell as it was written.
      - name: level
        description: The grade as a whole number.

  - name: stg_invocation
    description: 'One row: where the study is, and what this run was given.'
    data_tests:
      - unique_key:
          arguments: {columns: [study_dir]}
    columns:
      - name: study_dir
        description: The study's folder.
      - name: given_settings
        description: The vars that were given, as JSON.
      - name: input_fingerprint
        description: A hash of the seed files and dbt_project.yml.

  - name: stg_languages
    description: 'One row per participant with text: signs that it is not English.'
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id]}
    columns:
      - name: participant_id
        description: The participant.
      - name: is_unspaced
        description: Much of the text is in a script without spaces between words.
      - name: is_foreign
        description: The report or the transcript has few stop words.

  - name: stg_participant_profiles
    description: 'One row per row of participants.csv: how much data the person has.'
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: cohort
        description: The participant's cohort; main where none is given.
      - name: excluded
        description: Why the person is left out; null if they are not.
      - name: n_turns
        description: Turns in the transcript.
      - name: prompt_words
        description: Words in all prompts.
      - name: response_words
        description: Words in all responses.
      - name: n_unread
        description: Utterances that no counted coder read.
      - name: n_codes
        description: Distinct codes on utterances, by the coders who count.
      - name: n_response_codes
        description: Distinct subtask codes on responses.
      - name: n_documents
        description: Rows in reports.csv.
      - name: report_words
        description: Words in all documents.
      - name: n_graded
        description: Subtasks with at least one grade.
      - name: codes_per_turn
        description: n_codes over n_turns.
      - name: mean_completeness
        description: The mean of all completeness grades.
      - name: mean_quality
        description: The mean of all output_quality grades.
      - name: is_unspaced
        description: Much of the text is in a script without spaces between words.
      - name: is_foreign
        description: The report or the transcript has few stop words.

  - name: stg_participants
    description: One row per row of participants.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: cohort
        description: The participant's cohort; main where none is given.
      - name: excluded
        description: Why the person is left out; null if they are not.

  - name: stg_quotes
    description: 'One row per quote on an existing utterance: where it was found.'
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: visible_start
        description: Characters before the quote, white space aside; null if it is not there.
      - name: visible_end
        description: The same count at its end.
      - name: is_ambiguous
        description: The quote repeats, and quote_start does not settle which is meant.

  - name: stg_readings
    description: One row per utterance and coder who read it.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, speaker, coder]}
    columns:
      - name: participant_id
        description: The participant.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: coder
        description: Who coded; (unnamed) where no name is given.
      - name: is_counted
        description: coder_rule counts this coder.

  - name: stg_regressions
    description: One row per row of regressions.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: model
        description: The regression's name.
      - name: formula
        description: The model, as in y ~ x + (1 + x | participant_id).
      - name: filter
        quote: true
        description: A SQL condition on int_regression_rows.

  - name: stg_reports
    description: One row per row of reports.csv, which is one document.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: document
        description: The document's name, if given.
      - name: text
        description: The text. It is a participant's, so keep it private.
      - name: n_words
        description: The number of words.

  - name: stg_stop_words
    description: One row per stop word.
    data_tests:
      - unique_key:
          arguments: {columns: [word]}
    columns:
      - name: word
        description: The word, in lower case.

  - name: stg_subtasks
    description: One row per row of subtasks.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: subtask_id
        description: The subtask.
      - name: parent_id
        description: The parent subtask; null at the top.
      - name: name
        description: The name that people read.
      - name: description
        description: The free-text description, if any.

  - name: stg_utterances
    description: One row per row of utterances.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: conversation_id
        description: The conversation that the utterance belongs to, if given.
      - name: text
        description: The text. It is a participant's, so keep it private.
