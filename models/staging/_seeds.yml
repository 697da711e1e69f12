# Every cell is text. _row, _problem and _remedy say where a row stands and why it is unreadable.
seeds:
  - {name: participants, description: One row per participant. docs/inputs.md gives the columns.}
  - {name: utterances, description: One row per prompt or response.}
  - {name: regressions, description: One row per regression to fit.}
  - {name: stop_words, description: One row per word that word_overlap ignores.}
