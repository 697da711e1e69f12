models:
  - name: dq_problems
    description: One row per problem in the input. Any error stops the build before scoring.
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
        data_tests: [not_null]
      - name: rule
        description: The rule in dq_rules that the input breaks.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, if known.
      - name: value
        description: The cell at fault. It may be a participant's words, so keep it private.
      - name: summary
        description: What is wrong, without the value or the participant.
      - name: problem
        description: What is wrong, with both.
      - name: remedy
        description: What to do about it.
      - name: message
        description: The whole row as one line.

  - name: dq_rules
    description: One row per rule that the input is held to.
    data_tests:
      - unique_key:
          arguments: {columns: [rule]}
    columns:
      - name: rule
        description: The rule's name.
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: wording
        description: What is wrong, with a place in braces for each thing that varies.
      - name: remedy
        description: What to do about it.

  - name: dq_coding_problems
    description: One row per problem with codes, quotes or coverage.
    columns: &problem_columns
      - name: rule
        description: The rule in dq_rules that the input breaks.
      - name: seed
        description: The seed's name, or another file's.
        data_tests: [not_null]
      - name: source_row
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, so that an excluded person stops no build.
      - name: value
        description: The cell at fault. It may be a participant's words, so keep it private.
      - name: subject
        description: A column's name or an id, for the rule's wording.
      - name: detail
        description: Whatever else the rule's wording needs.

  - name: dq_decomposition_problems
    description: One row per problem with the decomposition.
    columns: *problem_columns

  - name: dq_file_problems
    description: "One row per problem with a file's form: unreadable rows, blank or repeated keys."
    config: {meta: {inputs: [.atwork-journal]}}
    columns: *problem_columns

  - name: dq_participant_problems
    description: One row per problem with the completeness of a participant's data.
    columns: *problem_columns

  - name: dq_reference_problems
    description: One row per problem with an id that points at nothing.
    columns: *problem_columns

  - name: dq_regression_problems
    description: One row per regression whose formula or filter is faulty.
    columns: *problem_columns

  - name: dq_value_problems
    description: One row per problem with a setting, a grade, a covariate, a time or a text's size.
    columns: *problem_columns
