models:
  - name: dq_cohort_expectations
    description: One row per cohort and Great Expectations check.
    config: {tags: [check], meta: {inputs: [the checks' pages]}}
    data_tests:
      - unique_key:
          arguments: {columns: [cohort, kind, measure]}
      - every_row:
          name: cohorts_meet_expectations
          arguments: {condition: is_met}
          config: {severity: warn}
    columns:
      - name: cohort
        description: The participant's cohort; main where none is given.
      - name: kind
        description: One of completeness, range and drift.
      - name: measure
        description: The column of int_participant_profiles.
      - name: description
        description: What is expected.
      - name: observed
        description: What was found.
      - name: is_met
        description: The expectation holds. One that does not is a warning.

  - name: int_subtask_distances
    description: One row per ordered pair of mentioned subtasks (d in Eq. 11).
    data_tests:
      - unique_key:
          arguments: {columns: [from_id, to_id]}
    columns:
      - name: from_id
        description: One subtask.
      - name: to_id
        description: The other subtask.
      - name: hops
        description: The length of the shortest path, ignoring direction.
        data_tests:
          - in_range:
              arguments: {min: 0}

  - name: dq_cycles
    description: One row per tangle of parents or of dependencies.
    data_tests:
      - unique_key:
          arguments: {columns: [seed, source_row]}
    columns:
      - name: seed
        description: Either subtasks or dependencies.
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: subtask_ids
        description: One cycle in it, from a subtask back to itself.

  - name: stg_settings
    description: 'One row: the settings in force. atwork.study.settings describes their columns.'
    config: {meta: {inputs: [the settings]}}
    data_tests:
      - unique_key:
          arguments: {columns: [scoring]}
    columns:
      - name: problems
        description: Invalid settings, each with a remedy.
