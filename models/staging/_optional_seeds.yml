sources:
  - name: optional_seeds
    description: Seed files that a study may lack. docs/inputs.md describes their columns.
    schema: main
    tables:
      - {name: attempts, description: One row per participant and task.}
      - {name: subtasks, description: One row per node of the decomposition.}
      - {name: dependencies, description: One row per pair of siblings that come in order.}
      - {name: codebook, description: One row per inductive code.}
      - {name: codes, description: One row per code that a coder gave to an utterance or a quote.}
      - {name: coverage, description: One row per stretch of a transcript that a coder read.}
      - {name: settlements, description: One row per utterance and code that coders disagreed on.}
      - {name: reports, description: One row per document that a participant handed in.}
      - {name: grades, description: 'One row per participant, task, subtask and grader.'}
