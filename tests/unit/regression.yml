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
