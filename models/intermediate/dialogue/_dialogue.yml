models:
  - name: int_codes
    description: >-
      One row per utterance and code that coder_rule or a settlement accepts (Section 3.4), in the
      attempts whose coding of that kind is complete.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, speaker, code]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: speaker
        description: Either user or assistant.
      - name: code
        description: A subtask id, or an inductive code of the codebook.
      - name: step
        description: The utterance's place in the participant's transcript, by time, from 1.
      - name: is_subtask
        description: The code is a subtask, and not an inductive code.
      - name: coders
        description: Who gave the code, sorted; (suggested) where a suggestion stands in.

  - name: int_decomposition_edges
    description: One row per edge of the decomposition (Section 3.1).
    data_tests:
      - unique_key:
          arguments: {columns: [from_id, to_id, kind]}
    columns:
      - name: from_id
        description: The parent or the earlier sibling; null for the implied root.
      - name: to_id
        description: The child or the later sibling.
      - name: kind
        description: Either hierarchy or dependency.

  - name: int_frontier
    description: One row per attempt and subtask that entered the frontier.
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
      - name: entry_step
        description: The utterance with which it entered.
      - name: entry_turn
        description: The turn of that utterance.

  - name: int_mentions
    description: One row per utterance and subtask mentioned (Eq. 12-13).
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
      - name: cumulative_attention
        description: The subtask's running total, with this utterance (Eq. 13).
      - name: in_frontier
        description: The running total has reached attention_threshold.

  - name: int_participants
    description: One row per participant who is not excluded.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id]}
    columns:
      - name: participant_id
        description: The participant.
      - name: cohort
        description: The participant's cohort; main where none is given.
      - name: is_reference
        description: The participant is in a reference cohort.

  - name: int_subtask_traversal
    description: One row per attempt and mentioned subtask (Section 4.2).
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
      - name: n_mentions
        description: Utterances that mention the subtask.
      - name: avg_response_coherence
        description: Mean coherence of the responses, over turns that mention the subtask.
      - name: median_diversity
        description: Median diversity of the turns that mention the subtask.
      - name: avg_distance_to_frontier
        description: Mean distance to the frontier over the subtask's mentions.
      - name: n_unanswered
        description: Turns in which the subtask went unanswered.
      - name: n_unsolicited
        description: Turns in which the subtask was unsolicited.
      - name: introduced_by
        description: The speaker who first mentioned the subtask.

  - name: int_turn_subtasks
    description: One row per turn and subtask that either side mentions.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, turn, subtask_id]}
    columns:
      - name: participant_id
        description: The participant.
      - name: task
        description: The task; main where none is given.
      - name: turn
        description: The turn, numbered through the participant's whole transcript.
      - name: subtask_id
        description: The subtask.
      - name: in_prompt
        description: The prompt mentions it.
      - name: in_response
        description: The response mentions it.

  - name: int_utterances
    description: One row per prompt or response.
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
      - name: text
        description: The text. It is a participant's, so keep it private.
      - name: traced_text
        description: The text, then any attached text. A source is a place in this.
      - name: attached_from
        description: The names of the files attached to a prompt.
