models:
  - name: dq_coding_problems
    description: One row per problem with codes, quotes or coverage.
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, so that an excluded person stops no build.
      - name: problem
        description: What is wrong.
      - name: remedy
        description: What to do about it.
        data_tests: [not_null]

  - name: dq_decomposition_problems
    description: One row per problem with the decomposition.
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, so that an excluded person stops no build.
      - name: problem
        description: What is wrong.
      - name: remedy
        description: What to do about it.
        data_tests: [not_null]

  - name: dq_file_problems
    description: 'One row per problem with a file''s form: unreadable rows, blank or repeated keys.'
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, so that an excluded person stops no build.
      - name: problem
        description: What is wrong.
      - name: remedy
        description: What to do about it.
        data_tests: [not_null]

  - name: dq_participant_problems
    description: One row per problem with the completeness of a participant's data.
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, so that an excluded person stops no build.
      - name: problem
        description: What is wrong.
      - name: remedy
        description: What to do about it.
        data_tests: [not_null]

  - name: dq_problems
    description: One row per problem in the input. Any error stops the build before scoring.
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, if known.
      - name: problem
        description: What is wrong.
      - name: remedy
        description: What to do about it.
        data_tests: [not_null]
      - name: message
        description: The whole row as one line.

  - name: dq_reference_problems
    description: One row per problem with an id that points at nothing.
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, so that an excluded person stops no build.
      - name: problem
        description: What is wrong.
      - name: remedy
        description: What to do about it.
        data_tests: [not_null]

  - name: dq_value_problems
    description: One row per problem with a setting, a grade, a covariate or a text's size.
    columns:
      - name: severity
        description: Either error, which stops the build, or warning.
      - name: file
        description: The file, within the study.
      - name: row
        quote: true
        description: The file's row as a spreadsheet shows it; null if the problem has none.
      - name: participant_id
        description: Whose data it concerns, so that an excluded person stops no build.
      - name: problem
        description: What is wrong.
      - name: remedy
        description: What to do about it.
        data_tests: [not_null]
