models:
  - name: dim_participants
    description: >-
      One row per participant who is not excluded: the sizes of the paper's Tables 10-12.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id]}
    columns:
      - name: participant_id
        description: The participant.
      - name: cohort
        description: The participant's cohort; main where none is given.
      - name: n_turns
        description: Turns in the transcript.
      - name: prompt_words
        description: Words in all prompts.
      - name: response_words
        description: Words in all responses.
      - name: n_codes
        description: Distinct codes on utterances, by the coders who count.
      - name: report_words
        description: Words in all documents.
      - name: n_graded
        description: Subtasks with at least one grade, over all attempts.
      - name: passage_chunks_20
        description: 20-word chunks of the passages.
      - name: passage_chunks_50
        description: 50-word chunks of the passages.
      - name: passage_chunks_100
        description: 100-word chunks of the passages.
      - name: report_chunks_20
        description: 20-word chunks of the documents.
      - name: report_chunks_50
        description: 50-word chunks of the documents.
      - name: report_chunks_100
        description: 100-word chunks of the documents.

  - name: dim_subtasks
    description: One row per subtask, with its place in the tree.
    data_tests:
      - unique_key:
          arguments: {columns: [subtask_id]}
    columns:
      - name: subtask_id
        description: The subtask.
      - name: parent_id
        description: The parent subtask; null at the top.
      - name: name
        description: The name that people read.
      - name: depth
        description: Levels below the top, from 0.
      - name: phase_id
        description: Its top-level ancestor or, under a single root, the root's child.
      - name: is_leaf
        description: It has no children.
      - name: outline_order
        description: Its place in an outline that follows the order of subtasks.csv.

  - name: fct_build
    description: >-
      One row if every result came from the inputs of the last run, and none otherwise.
    config: {meta: {inputs: [dbt_project.yml, the list of seeds]}}
    data_tests:
      - unique_key:
          arguments: {columns: [input_fingerprint]}
    columns:
      - name: input_fingerprint
        description: A hash of the seed files and dbt_project.yml.
      - name: code_fingerprint
        description: A hash of the release, its packages' versions and the study's macros.
      - name: given_settings
        description: The vars that were given, as JSON.
      - name: versions
        description: The versions of the packages that ran.

  - name: dim_codes
    description: One row per subtask or inductive code.
    data_tests:
      - unique_key:
          arguments: {columns: [code]}
    columns:
      - name: code
        description: A subtask id, or an inductive code of the codebook.
      - name: name
        description: The name that people read.
      - name: is_subtask
        description: The code is a subtask, and not an inductive code.
      - name: is_in_vivo
        description: The code or its name is three words or more of some utterance.
      - name: source_row
        description: The row of the seed file, counted as a spreadsheet shows it.
      - name: column_name
        description: The column of fct_attempts that counts the inductive code.
