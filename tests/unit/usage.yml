unit_tests:
  - name: quotes_are_found_whatever_their_white_space
    model: int_quotes
    given:
      - input: ref('stg_utterances')
        rows: [{participant_id: p, turn: 1, speaker: user, text: "ab\u00a0cd\n ab"}]
      - input: ref('stg_codes')
        format: csv
        rows: |
          source_row,participant_id,turn,speaker,quote,quote_start
          1,p,1,user,cd ab,
          2,p,1,user,ab,
          3,p,1,user,ab,7
          4,p,1,user,xy,
    expect:
      rows:
        - {source_row: 1, visible_start: 2, visible_end: 6, is_ambiguous: false}
        - {source_row: 2, visible_start: 0, visible_end: 2, is_ambiguous: true}
        - {source_row: 3, visible_start: 4, visible_end: 6, is_ambiguous: false}
        - {source_row: 4, visible_start: null, visible_end: null, is_ambiguous: false}

  - name: overlapping_quotes_merge_and_adjacent_ones_do_not
    model: int_passages
    given:
      - {input: ref('stg_settings'), rows: [{passage_unit: quote}]}
      - {input: ref('int_suggestions'), rows: []}
      - &response
        input: ref('int_utterances')
        rows: [{participant_id: p, turn: 1, speaker: assistant, text: " aa  bb cc dd "}]
      - &counted
        input: ref('int_codes')
        rows: [{participant_id: p, turn: 1, speaker: assistant, code: s, is_subtask: true, coders: "[A]"}]
      - &codes
        input: ref('stg_codes')
        format: csv
        rows: |
          source_row,participant_id,turn,speaker,code,coder
          1,p,1,assistant,s,A
          2,p,1,assistant,s,A
          3,p,1,assistant,s,A
          4,p,1,assistant,s,not_counted
      - &quotes
        input: ref('int_quotes')
        format: csv
        rows: |
          source_row,visible_start,visible_end
          1,0,4
          2,2,6
          3,6,8
          4,0,8
    expect:
      rows:
        - {start_char: 1, end_char: 10, text: "aa  bb cc"}
        - {start_char: 11, end_char: 13, text: dd}

  - name: utterance_as_the_unit_ignores_quotes
    model: int_passages
    given:
      - {input: ref('stg_settings'), rows: [{passage_unit: utterance}]}
      - {input: ref('int_suggestions'), rows: []}
      - *response
      - *counted
      - *codes
      - *quotes
    expect:
      rows: [{text: "aa  bb cc dd"}]

  - name: chunks_start_at_each_half_size
    model: int_chunks
    given:
      - input: ref('int_texts')
        rows: [{text_id: 1, n_words: 12, text: "a b\u00a0c\nd e f g h i j  k l"}]
    expect:
      format: csv
      rows: |
        size,chunk,n_words,text
        20,0,12,a b c d e f g h i j k l
        20,1,2,k l
        50,0,12,a b c d e f g h i j k l
        100,0,12,a b c d e f g h i j k l

  - name: a_weight_is_shared_positions_over_the_parent
    model: int_chunk_links
    given:
      - input: ref('int_chunks')
        rows: [{text_id: 1, size: 50, chunk: 1, first_word: 25, n_words: 20}]
    expect:
      rows:
        - {child: 1, weight: 0.25}
        - {child: 2, weight: 0.75}
        - {child: 3, weight: 0.75}
        - {child: 4, weight: 0.25}

  - name: overlap_leaves_out_stop_words_and_numbers
    model: int_shared_words
    given:
      - {input: ref('stg_stop_words'), rows: [{word: the}]}
      - input: ref('int_texts')
        rows:
          - {participant_id: p, task: a, side: passage, subtask_id: s, text: "The **Interest**, the interest: $2.31M debt"}
          - {participant_id: p, task: a, side: passage, subtask_id: s, text: '2 \times \text{x}'}
          - {participant_id: p, task: a, side: report, text: "the INTEREST is $2.31M, times the text."}
          - {participant_id: p, task: b, side: report, text: debt}
          - {participant_id: q, task: a, side: report, text: debt}
    expect:
      rows: [{participant_id: p, subtask_id: s, word: interest}]

  - name: a_scaled_number_matches_its_face_and_its_amount
    model: int_number_matches
    given:
      - input: ref('int_texts')
        rows: [{text_id: 2, participant_id: p, task: a}, {text_id: 3, participant_id: p, task: b}]
      - input: ref('int_utterances')
        rows: [{participant_id: p, step: 2, turn: 1, speaker: assistant}]
      - input: ref('int_passages')
        rows: [{participant_id: p, task: a, turn: 1, subtask_id: s, start_char: 1, end_char: 30}]
      - input: ref('int_utterance_numbers')
        format: csv
        rows: |
          participant_id,step,start_char,written,amount,face_amount,is_percent,is_scaled
          p,2,0,4189 thousand,4189000,4189,false,true
          p,2,20,45%,45,,true,false
          p,2,30,77,77,,false,false
      - input: ref('int_numbers')
        format: csv
        rows: |
          text_id,start_char,written,amount,face_amount,is_percent,is_scaled
          2,0,4189,4189,,false,false
          2,1,4189000,4189000,,false,false
          2,2,4189 million,4189000000,4189,false,true
          2,3,45,45,,false,false
          2,4,4189%,4189,,true,false
          2,5,77,77,,false,false
          3,0,4189,4189,,false,false
    expect:
      rows: [{written: "4189"}, {written: "4189000"}]

  - name: graders_combine_by_the_lower_median
    model: int_grades
    given:
      - {input: ref('stg_settings'), rows: []}
      - {input: ref('int_participants'), rows: [{participant_id: p}]}
      - input: ref('stg_grades')
        format: csv
        rows: |
          participant_id,subtask_id,grader_id,grade,level
          p,s,A,output_quality,5
          p,s,B,output_quality,1
          p,s,C,output_quality,2
          p,s,D,output_quality,4
          p,s,A,completeness,0
    expect:
      rows: [{output_quality: 2, completeness: 0, satisfactory: null, n_graders: 4}]
