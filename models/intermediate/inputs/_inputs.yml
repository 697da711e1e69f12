models:
  - name: int_covariates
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

  - name: int_languages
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

  - name: int_participant_profiles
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
        description: Utterances that no counted coder read for subtasks.
      - name: n_codes
        description: Distinct codes on utterances, by the coders who count.
      - name: n_subtask_codes
        description: Those of them that are subtasks.
      - name: n_response_codes
        description: Distinct subtask codes on responses.
      - name: n_documents
        description: Rows in reports.csv.
      - name: report_words
        description: Words in all documents.
      - name: codes_per_turn
        description: n_codes over n_turns.
      - name: is_unspaced
        description: Much of the text is in a script without spaces between words.
      - name: is_foreign
        description: The report or the transcript has few stop words.

  - name: int_quotes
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

  - name: int_readings
    description: One row per utterance, coder who read it, and kind of code read for.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, speaker, coder, is_subtask]}
    columns:
      - name: participant_id
        description: The participant.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: coder
        description: Who coded; (unnamed) where no name is given.
      - name: is_subtask
        description: The reading was for subtasks, and not for inductive codes.
      - name: is_counted
        description: coder_rule counts this coder.

  - name: int_times
    description: One row per row of utterances.csv that has a time.
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: answer
        description: The cell as it was written.
      - name: sent_at
        description: The moment in UTC; null if the cell is unclear.

  - name: int_participant_grading
    description: 'One row per row of participants.csv: how the person was graded.'
    data_tests:
      - unique_key:
          arguments: {columns: [source_row]}
    columns:
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: n_graded
        description: Subtasks with at least one grade.
      - name: mean_completeness
        description: The mean of all completeness grades.
      - name: mean_quality
        description: The mean of all output_quality grades.
