models:
  - name: fct_participant_subtasks
    description: >-
      One row per participant and subtask that was mentioned or graded. No use is 0; use that is
      unknown, for want of codes or a report, is null.
    data_tests:
      - unique_key:
          arguments: {columns: [participant_id, subtask_id]}
    columns:  # those that are text say so, for dq_regression_problems
      - name: participant_id
        data_type: varchar
        description: The participant.
      - name: subtask_id
        data_type: varchar
        description: The subtask.
      - name: cohort
        data_type: varchar
        description: The participant's cohort; main where none is given.
      - name: in_transcript
        description: Either side mentioned the subtask; null if the transcript is not yet coded.
      - name: semantic_raw
        description: The median second-lift cell (Algorithm 2). It grows with passage length.
      - name: semantic_se
        description: The standard error of semantic_raw; 0 when exact.
      - name: semantic_adjusted
        description: semantic_raw over its value with every score at 1.
      - name: semantic_adjusted_se
        description: The standard error of semantic_adjusted; 0 when exact.
      - name: semantic_is_exact
        description: Every pair was scored; false for an estimate.
      - name: word_overlap
        description: Distinct content words in both the subtask's passages and the report.
      - name: number_matches
        description: Places in the report that hold a value of the subtask's passages.
      - name: semantic_similarity
        description: The sigmoid (Eq. 10) of the figure that semantic_measure chooses.
        data_tests:
          - in_range:
              arguments: {min: 0, max: 1}
      - name: composite_usage
        description: The uncentred first principal component of the three usage measures.
        data_tests: [in_range]
      - name: composite_usage_adjusted
        description: The composite made from semantic_adjusted, for the robustness check.
      - name: traced_words
        description: Report words copied or paraphrased from the subtask's passages.
      - name: ai_share
        description: The share of the report's words copied or paraphrased from responses.
      - name: avg_response_coherence
        description: Mean coherence of the responses, over turns that mention the subtask.
      - name: median_diversity
        description: Median diversity of the turns that mention the subtask.
      - name: avg_distance_to_frontier
        description: Mean distance to the frontier over the subtask's mentions.
      - name: n_mentions
        description: Utterances that mention the subtask.
      - name: n_unanswered
        description: Turns in which the subtask went unanswered.
      - name: n_unsolicited
        description: Turns in which the subtask was unsolicited.
      - name: introduced_by
        data_type: varchar
        description: The speaker who first mentioned the subtask.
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
