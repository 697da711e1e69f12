models:
  - name: int_chunk_links
    description: One row per chunk and smaller chunk that shares a word position with it (Eq. 1).
    data_tests:
      - unique_key:
          arguments: {columns: [text_id, parent_size, parent, child_size, child]}
    columns:
      - name: text_id
        description: The passage or document in int_texts. It changes when the study does.
      - name: parent_size
        description: 50 or 100.
      - name: parent
        description: The parent's chunk number.
      - name: child_size
        description: 20 or 50.
      - name: child
        description: The child's chunk number.
      - name: weight
        description: Shared positions over the parent's length.
        data_tests:
          - in_range:
              arguments: {min: 0.01, max: 1}

  - name: int_chunks
    description: One row per text, chunk size and half-overlapping chunk (Section 3.5).
    data_tests:
      - unique_key:
          arguments: {columns: [text_id, size, chunk]}
    columns:
      - name: text_id
        description: The passage or document in int_texts. It changes when the study does.
      - name: size
        description: 20, 50 or 100 words.
      - name: chunk
        description: Its number within the text and size, from 0.
      - name: first_word
        description: The position of its first word, from 0.
      - name: n_words
        description: The number of words.
      - name: text
        description: The text. It is a participant's, so keep it private.

  - name: int_grades
    description: One row per attempt and graded subtask.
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
      - name: completeness
        description: How far the subtask was done.
      - name: output_quality
        description: How good the work on the subtask is.
      - name: room_for_improvement
        description: How much better the work could have been.
      - name: satisfactory
        description: Whether the work is acceptable.
      - name: n_graders
        description: Graders who gave any grade; theirs combine by the lower median.

  - name: int_number_matches
    description: One row per subtask and place in a report that holds one of its passages' values.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, task, subtask_id, text_id, start_char]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: subtask_id
        description: The subtask.
      - name: text_id
        description: The passage or document in int_texts. It changes when the study does.
      - name: start_char
        description: Where it starts in its text, in code points from 0.
      - name: written
        description: The number as it is written.

  - name: int_numbers
    description: One row per number that counts in a document (Section 4.1.3).
    data_tests:
      - unique_key:
          arguments: {columns: [text_id, start_char]}
    columns:
      - name: text_id
        description: The passage or document in int_texts. It changes when the study does.
      - name: start_char
        description: Where it starts in its text, in code points from 0.
      - name: written
        description: The number as it is written.
      - name: amount
        description: The number's value, without its sign and with its scale word applied.
      - name: face_amount
        description: The value before the scale word, such as 4189 for 4,189 thousand.
      - name: is_percent
        description: The number is a percentage.
      - name: is_scaled
        description: A scale word follows the number.

  - name: int_passages
    description: One row per stretch of a response that is coded with a subtask (Section 3.5).
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, subtask_id, start_char]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: subtask_id
        description: The subtask.
      - name: start_char
        description: Where it starts in its text, in code points from 0.
      - name: end_char
        description: Where it ends in its text, exclusive.
      - name: text
        description: The text. It is a participant's, so keep it private.
        data_tests: [not_null]

  - name: int_shared_words
    description: One row per attempt, subtask and word counted in word_overlap (Section 4.1.2).
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, task, subtask_id, word]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: subtask_id
        description: The subtask.
      - name: word
        description: The word, in lower case.

  - name: int_span_subtasks
    description: >-
      One row per copied or paraphrased span and subtask whose passage holds some of its source.
    data_tests:
      - unique_key:
          arguments: {columns: [text_id, start_char, subtask_id]}
    columns:
      - name: text_id
        description: The passage or document in int_texts. It changes when the study does.
      - name: start_char
        description: Where it starts in its text, in code points from 0.
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: subtask_id
        description: The subtask.
      - name: n_words
        description: The span's words, in proportion to the source within the passage.

  - name: int_strongest_pairs
    description: >-
      One row per subtask and each of its three best-matched passage chunks of a size, among the
      pairs that were scored.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, task, subtask_id, size, passage_text_id, passage_chunk]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: subtask_id
        description: The subtask.
      - name: size
        description: 20, 50 or 100 words.
      - name: passage_text_id
        description: The passage in int_texts.
      - name: passage_chunk
        description: The passage's chunk number.
      - name: report_text_id
        description: The document in int_texts.
      - name: report_chunk
        description: The document's chunk number.
      - name: score
        description: The cross-encoder's score.
        data_tests:
          - in_range:
              arguments: {min: 0, max: 1}

  - name: int_texts
    description: One row per passage or non-empty document.
    data_tests:
      - unique_key:
          arguments: {columns: [text_id]}
    columns:
      - name: text_id
        description: The passage or document in int_texts. It changes when the study does.
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: side
        description: Either passage or report.
      - name: subtask_id
        description: A passage's subtask.
      - name: turn
        description: A passage's turn.
      - name: start_char
        description: Where a passage starts in its response.
      - name: document
        description: The document's name, if given.
      - name: n_words
        description: The number of words.
        data_tests:
          - in_range:
              arguments: {min: 1}
      - name: text
        description: The text. It is a participant's, so keep it private.

  - name: int_traced_words
    description: One row per attempt and subtask to which report words were traced.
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
      - name: traced_words
        description: Report words copied or paraphrased from the subtask's passages.

  - name: int_usage_measures
    description: >-
      One row per attempt with a report and subtask with a passage: the inputs of the
      composite.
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
      - name: is_reference
        description: The participant is in a reference cohort.
      - name: semantic_raw
        description: The median second-lift cell (Algorithm 2). It grows with passage length.
      - name: semantic_adjusted
        description: semantic_raw over its value with every score at 1.
      - name: word_overlap
        description: Distinct content words in both the subtask's passages and the report.
      - name: number_matches
        description: Places in the report that hold a value of the subtask's passages.

  - name: int_utterance_numbers
    description: One row per number that counts in an utterance.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, step, start_char]}
    columns:
      - name: participant_id
        description: The participant.
      - name: step
        description: The utterance's place in the participant's transcript, by time, from 1.
      - name: start_char
        description: Where it starts in its text, in code points from 0.
      - name: written
        description: The number as it is written.
      - name: amount
        description: The number's value, without its sign and with its scale word applied.
      - name: face_amount
        description: The value before the scale word, such as 4189 for 4,189 thousand.
      - name: is_percent
        description: The number is a percentage.
      - name: is_scaled
        description: A scale word follows the number.
