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
        description: The column of int_participant_profiles or int_participant_grading.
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
    description: 'One row: the settings in force.'
    config: {meta: {inputs: [the settings]}}
    data_tests:
      - unique_key:
          arguments: {columns: [scoring]}
    columns:
      - name: grade_scales
        description: The lowest and highest value of each grade.
      - name: reference_cohorts
        description: Cohorts that fix the usage scale and the norms for drift; [] is all.
      - name: coder_rule
        description: 'Whose codes count: any, majority, or a name.'
      - name: distance_edges
        description: all, or hierarchy to leave dependencies out of distances.
      - name: attention_threshold
        description: The attention at which a subtask enters the frontier.
      - name: frontier_mentions
        description: all, or new to skip subtasks that are in the frontier already.
      - name: passage_unit
        description: quote, or utterance to use whole responses.
      - name: semantic_measure
        description: raw, or adjusted for passage length, as input to the composite.
      - name: sigmoid_steepness
        description: Steepness in Eq. 10; null is 2 ln 3 / IQR.
      - name: similarity_model
        description: 'The cross-encoder: a hub name or a folder.'
      - name: embedding_model
        description: 'The embedder that guides estimates and tracing: a hub name or a folder.'
      - name: scoring
        description: exact, estimate, or auto to be exact where that is cheap.
      - name: scoring_effort
        description: Multiplies the number of pairs that an estimate scores.
      - name: device
        description: Where the models run.
      - name: scheduler_address
        description: A Dask scheduler to score on, such as tcp://host:8786.
      - name: cache_dir
        description: Where scores and other slow results are kept.
      - name: random_seed
        description: Seeds estimates and the bootstrap.
      - name: quadrature_points
        description: Quadrature points per random effect.
      - name: bootstrap_replicates
        description: Parametric bootstrap replicates per regression.
      - name: problems
        description: Invalid settings, each with a remedy.
