unit_tests:
  - name: robustness_summarises_the_fits_without_each_participant
    model: fct_model_robustness
    given:
      - input: ref('fct_model_terms')
        rows:
          - {model: m, term: x, kind: fixed, estimate: 0.5, std_error: 0.2, p_value: 0.012}
          - {model: m, term: cut1, kind: cutpoint, estimate: -1}
      - input: ref('fct_model_leave_one_out')
        rows:
          - {model: m, term: x, group_id: a, estimate: 0.6, p_value: 0.003}
          - {model: m, term: x, group_id: b, estimate: -0.1, p_value: 0.62}
          - {model: m, term: x, group_id: c, estimate: 0.3, p_value: 0.13}
          - {model: m, term: x, group_id: d}
      - input: ref('int_model_results')
        rows: []
    expect:
      rows:
        - term: x
          left_out_min: -0.1
          left_out_max: 0.6
          most_influential: b
          n_sign_changes: 1
          n_significance_changes: 2
          n_without_estimate: 1

  - name: the_paper_agrees_if_both_are_clear_one_way_or_neither_is
    model: fct_findings
    given:
      - input: ref('int_model_results')
        format: sql
        rows: |
          select
              'ours' as model,
              [{place: 1, family: 'ordinal', paper_model: 'theirs'}] as fits,
              list({
                  term: term, kind: '', variable: '', level: '', base_level: '', place: 1,
                  estimate: 1.0, ci_low: 0.0, ci_high: 0.0, df: 1.0, p_value: p
              }) as claims
          from (values ('a', 0.01), ('b', 0.01), ('c', 0.5), ('d', 0.5)) as given (term, p)
      - {input: ref('int_corrections'), rows: []}
      - input: ref('fct_model_terms')
        rows:
          - {model: theirs, term: a, estimate: 2, p_value: 0.04}
          - {model: theirs, term: b, estimate: -2, p_value: 0.04}
          - {model: theirs, term: c, estimate: -2, p_value: 0.06}
          - {model: theirs, term: d, estimate: 2, p_value: 0.04}
    expect:
      rows:
        - {term: a, paper_agrees: true}
        - {term: b, paper_agrees: false}
        - {term: c, paper_agrees: true}
        - {term: d, paper_agrees: false}
