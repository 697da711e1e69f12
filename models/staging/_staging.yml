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
      - name: is_subtask
        description: The code is a subtask, and not an inductive code.
      - name: coder
        description: Who coded; (unnamed) where no name is given.
      - name: quote
        description: The coded words; null for the whole utterance.
      - name: quote_start
        description: Where the quote starts, in code points from 0.
      - name: is_blind
        description: It was given blind, in the random sample.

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
      - name: speaker
        description: The one speaker read; null for both.
      - name: is_blind
        description: It was read blind, in the random sample.

  - name: stg_settlements
    description: One row per row of settlements.csv.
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
      - name: applies
        description: Whether the code counts; null until it is settled.
      - name: settled_by
        description: Who settled it.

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
      - name: task
        description: The task; main where none is given.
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
      - name: task
        description: The task; main where none is given.
      - name: subtask_id
        description: The subtask.
      - name: grader_id
        description: Who graded; (unnamed) where no name is given.
      - name: grade
        description: Which of the grades in grade_scales.
      - name: answer
        description: The cell as it was written.
      - name: level
        description: The grade as a whole number.
      - name: lowest
        description: The lowest value of the grade's scale.
      - name: highest
        description: Its highest value.

  - name: stg_invocation
    description: 'One row: what this run was given.'
    config: {meta: {inputs: [the settings]}}
    data_tests:
      - unique_key:
          arguments: {columns: [given_settings]}
    columns:
      - name: given_settings
        description: The vars that were given, as JSON.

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
      - name: family
        description: The kind of outcome, in lower case; null to infer it.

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
      - name: task
        description: The task; main where none is given.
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
      - name: task
        description: The task; main where none is given.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: conversation_id
        description: The conversation that the utterance belongs to, if given.
      - name: sent_at
        description: When it was sent, as it was written.
      - name: text
        description: The text. It is a participant's, so keep it private.
      - name: n_words
        description: The number of words.
      - name: attached
        description: >-
          The text of the files attached to a prompt. It is a participant's, so keep it private.
      - name: attached_from
        description: The names of the files attached to a prompt.

  - name: stg_cells
    description: One row per cell of a seed that a rule of its column bears on.
    data_tests:
      - unique_key:
          arguments: {columns: [seed, source_row, name]}
    columns:
      - name: seed
        description: The seed's name.
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: name
        description: The column's name.
      - name: place
        description: Orders the columns of a seed.
      - name: participant_id
        description: Whose row it is, if the seed says.
      - name: value
        description: The cell as it was written; null if it is blank.
      - name: meaning
        description: The cell as it is compared, so that 3.0 is 3 and User is user.
      - name: is_key
        description: The column is part of the seed's key.
      - name: is_needed
        description: The cell must be filled.
      - name: is_count
        description: The cell must be a whole number.
      - name: points_at
        description: The kind of id that the cell must be.

  - name: stg_attempts
    description: One row per row of attempts.csv.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
