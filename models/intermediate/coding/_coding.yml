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
