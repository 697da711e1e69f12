models:
  - name: fct_suggestion_agreement
    description: >-
      One row per kind, sample, rater and code, comparing the rater with blind codes. The
      suggestions are model-labelled, and were made without the participant's own codes. Lead with
      the rows whose code is null.
    config: {tags: [check]}
    data_tests:
      - unique_key:
          arguments: {columns: [kind, sample, rater, code]}
    columns:
      - name: kind
        description: Either subtask or inductive.
      - name: sample
        description: blind for all that was read blind, or double for what several coders read blind.
      - name: code
        description: The code; null for the mean over the codes that the coders gave.
      - name: rater
        description: suggestions; base_rates, which guess at random by speaker; or the other blind coders.
      - name: alpha
        description: Krippendorff's nominal alpha for having the code.
        data_tests:
          - in_range: {arguments: {min: -1, max: 1}}
      - name: alpha_low
        description: Lower limit of a 95% interval that resamples people; null if too few have the code.
      - name: alpha_high
        description: Upper limit of that interval.
      - name: f1
        description: Twice the matches, over the times given plus the times chosen.
      - name: f1_low
        description: Lower limit of its 95% interval.
      - name: f1_high
        description: Upper limit of that interval.
      - name: n_codes
        description: The codes that the figures are a mean over.
      - name: n_participants
        description: The people in the sample.
      - name: n_utterances
        description: The utterances in the sample.
      - name: n_given
        description: Times that a blind coder gave the code, or any code, on average over the coders.
      - name: n_chosen
        description: Times that the rater did.
