models:
  - name: int_shared_codes
    description: One row per row of int_shared_readings and code that any reader gave.
    data_tests:
      - unique_key:
          arguments: {columns: [cohort, participant_id, turn, speaker, code]}
    columns:
      - name: cohort
        description: The cohort; null for the whole study.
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
      - name: readers
        description: Who read the utterance, sorted.
      - name: coders
        description: Who gave the code, sorted.

  - name: int_shared_grades
    description: >-
      One row per grade that a second grader also gave, under its cohort and again under null.
    data_tests:
      - unique_key:
          arguments: {columns: [cohort, participant_id, task, subtask_id, grade, grader_id]}
    columns:
      - name: cohort
        description: The cohort; null for the whole study.
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: subtask_id
        description: The subtask.
      - name: grade
        description: Which of the grades in grade_scales.
      - name: grader_id
        description: Who graded; (unnamed) where no name is given.
      - name: level
        description: The grade as a whole number.

  - name: int_shared_readings
    description: >-
      One row per utterance and kind of code with several readers, under its cohort and again under
      null.
    data_tests:
      - unique_key:
          arguments: {columns: [cohort, participant_id, turn, speaker, is_subtask]}
    columns:
      - name: cohort
        description: The cohort; null for the whole study.
      - name: participant_id
        description: The participant.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: is_subtask
        description: The reading was for subtasks, and not for inductive codes.
      - name: readers
        description: Who read the utterance, sorted.

  - name: int_blind_tallies
    description: >-
      One row per participant, speaker, kind, is_double and code, over the utterances that were read
      blind and have suggestions. It is empty while any suggestion is stale.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, speaker, is_subtask, is_double, code]}
    columns:
      - name: participant_id
        description: The participant.
      - name: speaker
        description: Either user or assistant.
      - name: is_subtask
        description: The reading was for subtasks, and not for inductive codes.
      - name: is_double
        description: The utterances had several blind readers.
      - name: code
        description: The code; null for utterances with none given or chosen.
      - name: n_utterances
        description: The utterances of this participant, speaker, kind and is_double.
      - name: n_given
        description: Times that a blind coder gave the code, on average over the coders.
      - name: n_chosen
        description: Times that it was a chosen suggestion.
      - name: n_with_suggestions
        description: Times that it was both given and chosen, on average over the coders.
      - name: n_with_coders
        description: Times that two blind coders both gave it, on average over the pairs.
