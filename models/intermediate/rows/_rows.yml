# The other columns vary by study. int_formula_columns describes them.
models:
  - name: int_participant_rows
    description: One row per included participant, with all that a formula can use of them.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id]}
    columns:
      - name: participant_id
        description: The participant.

  - name: int_attempt_rows
    description: One row per attempt, with all of fct_attempts and of int_participant_rows.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, task]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.

  - name: int_regression_rows
    description: One row per row of fct_participant_subtasks, with all of int_attempt_rows.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, task, subtask_id]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: subtask_id
        description: The subtask.
