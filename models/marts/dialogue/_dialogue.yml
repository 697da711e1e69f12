models:
  - name: fct_mentions
    description: One row per utterance and subtask mentioned (Eq. 12-13, Section 5.4.4).
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, speaker, subtask_id]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: subtask_id
        description: The subtask.
      - name: step
        description: The utterance's place in the participant's transcript, by time, from 1.
      - name: attention
        description: The subtask's equal share of the utterance's one unit (Eq. 12).
        data_tests:
          - in_range:
              arguments: {min: 0, max: 1}
      - name: cumulative_attention
        description: The subtask's running total, with this utterance (Eq. 13).
      - name: in_frontier
        description: The running total has reached attention_threshold.
      - name: distance_to_frontier
        description: >-
          Hops to the nearest subtask in the frontier before this utterance; null while it is
          empty.

  - name: fct_turns
    description: One row per turn (Section 4.2.2, Eq. 14).
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: has_prompt
        description: The turn has a prompt.
      - name: has_response
        description: The turn has a response.
      - name: unanswered
        description: Subtasks in the prompt and not in the response, sorted.
        data_tests: [not_null]
      - name: unsolicited
        description: Subtasks in the response and not in the prompt, sorted.
      - name: diversity
        description: 'Mean distance between all subtasks of the turn: 0 for one, null for none.'
        data_tests:
          - in_range:
              arguments: {min: 0}
      - name: cross_diversity
        description: >-
          Mean distance from the prompt's subtasks to the response's; null if a side has none.

  - name: fct_utterances
    description: One row per prompt or response (Eq. 11).
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, speaker]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: step
        description: The utterance's place in the participant's transcript, by time, from 1.
      - name: conversation_id
        description: The conversation that the utterance belongs to, if given.
      - name: sent_at
        description: When it was sent, in UTC, if that is known.
      - name: n_words
        description: The number of words.
      - name: n_subtasks
        description: Subtasks mentioned.
      - name: coherence
        description: >-
          Mean distance between them: 0 for one, null for none. Higher is more scattered.
        data_tests:
          - in_range:
              arguments: {min: 0}
