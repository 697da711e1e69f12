models:
  - name: int_covariates
    description: One row per filled cell of an included person's own columns in the seeds.
    data_tests:
      - unique_key:
          arguments: {columns: [seed, source_row, covariate]}
    columns:
      - name: seed
        description: Either participants or attempts.
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: participant_id
        description: The participant.
      - name: task
        description: The attempt's task; null for a column of participants.csv.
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
      - name: n_graded
        description: Subtasks with at least one grade, over all attempts.
      - name: codes_per_turn
        description: n_codes over n_turns; null while an utterance is unread.
      - name: mean_completeness
        description: The mean of all completeness grades.
      - name: mean_quality
        description: The mean of all output_quality grades.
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
      - name: is_blind
        description: All of this coder's work on the participant is marked blind.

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

  - name: int_attempts
    description: 'One row per participant and task, excluded or not: how much data it has.'
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, task]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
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
      - name: n_graded
        description: Subtasks with at least one grade.

  - name: int_codebook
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
      - name: is_in_vivo
        description: The code or its name is three words or more of some utterance.
      - name: column_name
        description: The column of fct_attempts that counts the inductive code.

  - name: int_formula_columns
    description: One row per column that a formula can use, but for those of formula_tables.
    data_tests:
      - unique_key:
          arguments: {columns: [source, source_name, name]}
    columns:
      - name: name
        description: The column's name in a formula.
      - name: level
        description: One of participant, attempt and subtask.
      - name: source
        description: One of atwork, grade_scales, codebook, participants and attempts.
      - name: source_name
        description: The measure, grade, code or header that it is made from.
      - name: source_row
        description: The first row of its seed that has a value.
      - name: is_text
        description: It holds text, and so is a factor.
      - name: is_hidden
        description: A column of participants.csv has its name, and formulas see that one.
      - name: code_kind
        description: subtask or inductive, if it is made from codes of that kind.
      - name: description
        description: What it holds.

  - name: int_suggestions
    description: >-
      One row per row of suggestions.csv, which is model-labelled. It is empty unless
      use_suggestions is on or someone has coded blind.
    config: {meta: {inputs: [suggestions.csv]}}
    columns:
      - name: source_row
        description: The row of the file, counted as a spreadsheet shows it.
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
      - name: is_chosen
        description: It is among the likeliest, as many as are expected.
      - name: visible_start
        description: Where a chosen row's quote starts, counting no white space.
      - name: visible_end
        description: Where it ends, exclusive; null without a quote.
      - name: model
        description: The model that suggested it.
      - name: is_current
        description: The row is whole, and its utterance, code and quote are in the seeds.

  - name: int_labels
    description: >-
      One row per utterance and kind of code, saying whether suggestions stand in for it. It is
      empty unless use_suggestions is on.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, speaker, kind]}
    columns:
      - name: participant_id
        description: The participant.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: is_subtask
        description: The kind is subtask.
      - name: kind
        description: Either subtask or inductive.
      - name: stands_in
        description: Nobody read the utterance for this kind, so its chosen suggestions count.
      - name: is_blind
        description: One counted coder read all of the participant's utterances blind for this kind.
      - name: is_relabelled
        description: The kind is also measured by suggestions alone, for a correction.

  - name: int_coding_progress
    description: One row per attempt with a transcript, excluded or not, and kind of code.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, task, is_subtask]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: is_subtask
        description: The kind is subtasks, and not inductive codes.
      - name: is_begun
        description: A counted coder read some utterance for this kind.
      - name: is_complete
        description: >-
          Each utterance was read so, or suggestions stand in for it. Until then, the attempt's
          codes of this kind enter no measure.
