unit_tests:
  - name: a_majority_is_more_than_half_of_the_readers
    model: int_codes
    given:
      - {input: ref('stg_settings'), rows: [{coder_rule: majority}]}
      - {input: ref('int_labels'), rows: []}
      - {input: ref('int_suggestions'), rows: []}
      - input: ref('int_coding_progress')
        rows:
          - {participant_id: p, task: memo, is_subtask: true, is_complete: true}
          - {participant_id: p, task: memo, is_subtask: false, is_complete: true}
          - {participant_id: p, task: plan, is_subtask: true, is_complete: false}
          - {participant_id: p, task: plan, is_subtask: false, is_complete: true}
      - input: ref('int_utterances')
        format: csv
        rows: |
          participant_id,task,turn,speaker
          p,memo,1,user
          p,memo,2,user
          p,plan,3,user
      - input: ref('int_readings')
        format: csv
        rows: |
          participant_id,turn,speaker,coder,is_subtask,is_counted
          p,1,user,A,true,true
          p,1,user,B,true,true
          p,2,user,A,false,true
          p,2,user,B,true,true
          p,3,user,A,true,true
      - input: ref('stg_codes')
        format: csv
        rows: |
          participant_id,turn,speaker,coder,code,is_subtask
          p,1,user,A,a,true
          p,1,user,B,a,true
          p,1,user,A,b,true
          p,1,user,A,b,true
          p,2,user,A,NEXT,false
          p,1,user,A,settled_in,true
          p,2,user,B,settled_out,true
          p,3,user,A,half_coded,true
      - input: ref('stg_settlements')
        format: csv
        rows: |
          participant_id,turn,speaker,code,applies
          p,1,user,b,
          p,1,user,settled_in,true
          p,2,user,settled_out,false
    expect:
      rows:
        - {turn: 1, code: a, is_subtask: true}
        - {turn: 1, code: settled_in, is_subtask: true}
        - {turn: 2, code: NEXT, is_subtask: false}

  - name: attention_is_split_and_accumulates
    model: int_mentions
    given:
      - {input: ref('stg_settings'), rows: [{attention_threshold: 0.75}]}
      - input: ref('int_codes')
        format: csv
        rows: |
          participant_id,task,step,code,is_subtask
          p,memo,1,a,true
          p,memo,1,b,true
          p,memo,1,NEXT,false
          p,memo,2,a,true
          q,memo,3,b,true
          p,plan,4,a,true
    expect:
      format: csv
      rows: |
        step,subtask_id,attention,cumulative_attention,in_frontier
        1,a,0.5,0.5,false
        1,b,0.5,0.5,false
        2,a,1,1.5,true
        3,b,1,1,true
        4,a,1,1,true

  - name: coherence_is_the_mean_over_pairs
    model: fct_utterances
    given:
      - input: ref('int_utterances')
        rows: [{participant_id: p, step: 1}, {participant_id: p, step: 2}, {participant_id: p, step: 3}]
      - input: ref('int_mentions')
        format: csv
        rows: |
          participant_id,step,subtask_id
          p,1,a
          p,1,b
          p,1,c
          p,2,a
      - &distances
        input: ref('int_subtask_distances')
        format: csv
        rows: |
          from_id,to_id,hops
          a,a,0
          a,b,1
          a,c,4
          b,a,1
          b,b,0
          b,c,4
          c,a,4
          c,b,4
          c,c,0
    expect:
      rows:
        - {step: 1, n_subtasks: 3, coherence: 3}
        - {step: 2, n_subtasks: 1, coherence: 0}
        - {step: 3, n_subtasks: 0, coherence: null}

  - name: a_turn_compares_its_two_sides
    model: fct_turns
    given:
      - *distances
      - input: ref('int_utterances')
        rows: [{participant_id: p, turn: 1}, {participant_id: p, turn: 2}]
      - input: ref('int_turn_subtasks')
        format: csv
        rows: |
          participant_id,turn,subtask_id,in_prompt,in_response
          p,1,a,true,true
          p,1,b,true,false
          p,1,c,false,true
          p,2,c,true,false
    expect:
      rows:
        - {turn: 1, unanswered: "[b]", unsolicited: "[c]", diversity: 3, cross_diversity: 2.25}
        - {turn: 2, unanswered: "[c]", unsolicited: "[]", diversity: 0, cross_diversity: null}

  - name: distance_is_to_the_frontier_before_the_utterance
    model: fct_mentions
    given:
      - {input: ref('stg_settings'), rows: [{frontier_mentions: all}]}
      - *distances
      - &frontier
        input: ref('int_frontier')
        rows:
          - {participant_id: p, task: memo, subtask_id: a, entry_step: 1}
          - {participant_id: p, task: memo, subtask_id: c, entry_step: 2}
          - {participant_id: p, task: plan, subtask_id: b, entry_step: 0}
      - &mentions
        input: ref('int_mentions')
        format: csv
        rows: |
          participant_id,task,step,subtask_id
          p,memo,1,a
          p,memo,2,c
          p,memo,3,c
    expect:
      rows:
        - {step: 1, distance_to_frontier: null}
        - {step: 2, distance_to_frontier: 4}
        - {step: 3, distance_to_frontier: 0}

  - name: new_skips_subtasks_already_in_the_frontier
    model: fct_mentions
    given:
      - {input: ref('stg_settings'), rows: [{frontier_mentions: new}]}
      - *distances
      - *frontier
      - *mentions
    expect:
      rows:
        - {step: 1, distance_to_frontier: null}
        - {step: 2, distance_to_frontier: 4}
        - {step: 3, distance_to_frontier: null}

  - name: steps_go_by_time_but_keep_each_chats_order
    model: int_utterances
    given:
      - {input: ref('int_participants'), rows: [{participant_id: p}]}
      - input: ref('stg_utterances')
        format: csv
        rows: |
          source_row,participant_id,turn,speaker,conversation_id
          1,p,1,user,main
          2,p,1,assistant,main
          3,p,2,user,main
          4,p,2,assistant,main
          5,p,3,user,side
          6,p,3,assistant,side
          7,p,4,user,pasted
      - input: ref('int_times')
        format: csv
        rows: |
          source_row,sent_at
          1,2026-03-01 10:00:00
          3,2026-03-01 11:00:00
          4,2026-03-01 09:00:00
          6,2026-03-01 10:30:00
    expect:
      format: csv
      rows: |
        turn,speaker,step
        1,user,1
        1,assistant,2
        3,user,3
        3,assistant,4
        2,user,5
        2,assistant,6
        4,user,7

  - name: a_date_is_read_as_the_files_other_dates_show
    model: int_times
    given:
      - input: ref('stg_utterances')
        rows: [{source_row: 1, sent_at: 3/4/2026 10:00}, {source_row: 2, sent_at: 13/4/2026 10:00}]
    expect:
      rows:
        - {source_row: 1, sent_at: 2026-04-03 10:00:00}
        - {source_row: 2, sent_at: 2026-04-13 10:00:00}

  - name: a_date_that_nothing_settles_is_not_guessed
    model: int_times
    given:
      - {input: ref('stg_utterances'), rows: [{source_row: 1, sent_at: 3/4/2026 10:00}]}
    expect:
      rows: [{source_row: 1, sent_at: null}]
