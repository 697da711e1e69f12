unit_tests:
  - name: each_blind_reader_has_a_share_of_an_utterance
    model: int_blind_tallies
    given:
      - {input: ref('int_participants'), rows: [{participant_id: p}]}
      - input: ref('int_readings')
        format: csv
        rows: |
          participant_id,turn,speaker,is_subtask,coder,is_blind
          p,1,user,true,A,true
          p,1,user,true,B,true
          p,1,user,true,C,false
          p,2,user,true,A,true
          p,2,user,true,B,true
          p,3,user,true,A,true
          p,4,user,true,A,true
      - input: ref('stg_codes')
        format: csv
        rows: |
          participant_id,turn,speaker,is_subtask,coder,code
          p,1,user,true,A,a
          p,1,user,true,A,a
          p,1,user,true,C,a
          p,2,user,true,A,a
          p,2,user,true,B,a
          p,4,user,true,A,a
      - input: ref('int_suggestions')
        format: csv
        rows: |
          participant_id,turn,speaker,is_subtask,code,is_chosen,is_current
          p,1,user,true,a,true,true
          p,2,user,true,a,false,true
          p,3,user,true,a,false,true
    expect:
      format: csv
      rows: |
        is_double,code,n_utterances,n_given,n_chosen,n_with_suggestions,n_with_coders
        true,a,2,1.5,1,0.5,1
        false,,1,,,,

  - name: the_blind_sample_is_those_whom_one_counted_coder_read_in_full
    model: int_labels
    given:
      - {input: ref('stg_settings'), rows: [{use_suggestions: true}]}
      - {input: ref('stg_subtasks'), rows: [{subtask_id: a}]}
      - {input: ref('stg_codebook'), rows: []}
      - input: ref('stg_participants')
        rows: [{participant_id: p}, {participant_id: q}, {participant_id: r}]
      - input: ref('stg_utterances')
        format: csv
        rows: |
          participant_id,turn,speaker
          p,1,user
          q,1,user
          q,2,user
          r,1,user
      - input: ref('int_readings')
        format: csv
        rows: |
          participant_id,turn,speaker,is_subtask,coder,is_blind,is_counted
          p,1,user,true,A,true,true
          q,1,user,true,A,true,true
          r,1,user,true,B,true,false
    expect:
      format: csv
      rows: |
        participant_id,turn,stands_in,is_blind,is_relabelled
        p,1,false,true,false
        q,1,false,false,false
        q,2,true,false,false
        r,1,false,false,false

  - name: an_attempt_is_complete_once_each_utterance_is_read_or_suggested_for
    model: int_coding_progress
    given:
      - input: ref('stg_utterances')
        format: csv
        rows: |
          participant_id,task,turn,speaker
          p,memo,1,user
          p,memo,1,assistant
          p,plan,2,user
          p,plan,3,user
      - input: ref('int_readings')
        format: csv
        rows: |
          participant_id,turn,speaker,is_subtask,coder,is_counted
          p,1,user,true,A,true
          p,1,user,true,B,true
          p,1,user,false,A,true
          p,1,assistant,false,B,true
          p,2,user,true,A,true
          p,2,user,false,C,false
      - input: ref('int_labels')
        format: csv
        rows: |
          participant_id,turn,speaker,is_subtask,stands_in
          p,1,assistant,true,false
          p,3,user,true,true
          p,3,user,false,true
    expect:
      format: csv
      rows: |
        task,is_subtask,is_begun,is_complete
        memo,true,true,false
        memo,false,true,true
        plan,true,true,true
        plan,false,false,false

  - name: stand_ins_need_current_suggestions_and_a_sample_with_no_gaps
    model: dq_coding_problems
    given:
      - {input: ref('stg_settings'), rows: [{use_suggestions: true}]}
      - {input: ref('stg_codes'), rows: []}
      - {input: ref('stg_coverage'), rows: []}
      - {input: ref('stg_participants'), rows: []}
      - {input: ref('stg_settlements'), rows: []}
      - {input: ref('stg_utterances'), rows: []}
      - {input: ref('int_quotes'), rows: []}
      - input: ref('int_suggestions')
        rows: [{participant_id: p, turn: 1, speaker: user, is_subtask: true, is_current: false}]
      - input: ref('int_labels')
        format: csv
        rows: |
          participant_id,turn,speaker,is_subtask,kind,stands_in,is_blind,is_relabelled
          p,1,user,true,subtask,true,false,true
          q,1,user,true,subtask,false,true,true
          r,1,user,true,subtask,false,false,true
    expect:
      rows:
        - {rule: stale_stand_ins, subject: null, detail: null}
        - {rule: missing_stand_ins, subject: q, detail: "2"}
        - {rule: model_labelled, subject: subtask, detail: "1"}
        - {rule: blind_sample_has_gaps, subject: p, detail: "1"}  # the draw is p, q, r
