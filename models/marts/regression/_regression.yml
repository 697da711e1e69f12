models:
  - name: fct_model_fits
    description: >-
      One row per model in the regressions seed, whether or not it could be fitted (Eq. 15).
    data_tests:
      - unique_key:
          arguments: {columns: [model]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: formula
        description: The formula, as in the seed.
      - name: filter
        description: The SQL condition on the rows, as in the seed.
      - name: status
        description: >-
          ok; boundary (a variance of zero, or a correlation of 1 or -1); not_estimable; or
          not_converged. The last two have no estimates.
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [ok, boundary, not_estimable, not_converged]}}
      - name: reason
        description: Why the status is not ok.
      - name: n_obs
        description: Rows used. Null if the formula or the filter is faulty.
      - name: n_groups
        description: Groups, usually participants, among those rows.
      - name: group_column
        description: The column that the random part groups by.
      - name: n_dropped
        description: Rows left out; fct_model_dropped_rows gives the causes.
      - name: n_categories
        description: Distinct outcome values in the rows used.
      - name: n_parameters
        description: Coefficients, cutpoints, variances and covariance, as counted in AIC and BIC.
      - name: log_likelihood
        description: The maximised marginal log likelihood.
        data_tests:
          - in_range: {arguments: {max: 0}}
      - name: aic
        description: >-
          -2 log_likelihood + 2 n_parameters.
      - name: bic
        description: >-
          -2 log_likelihood + ln(n_obs) n_parameters.
      - name: sample_id
        description: >-
          Equal for models with the same rows and outcome; compare AIC and BIC only within it.
      - name: lr_statistic
        description: Likelihood-ratio statistic against the plain ordered logit.
      - name: lr_distribution
        description: chibar2(01) for one variance; chi2(3), which is conservative, with a slope.
      - name: lr_p_value
        description: P-value of that test.
      - name: wald_statistic
        description: Wald chi-squared that all coefficients are zero.
      - name: wald_df
        description: Its degrees of freedom.
      - name: wald_p_value
        description: P-value of that test.
      - name: correlation
        description: Correlation of the random intercept and slope; null unless both vary.
      - name: df_t
        description: Degrees of freedom of the t columns in fct_model_terms, n_groups - 1.
      - name: quadrature_points
        description: Points per dimension used; above the setting if the self-check asked for more.
      - name: check_points
        description: Points per dimension in the self-check that the fit passed.
      - name: check_change
        description: What those points do to the log likelihood.

  - name: fct_model_terms
    description: >-
      One row per fitted model and parameter (Tables 3-6 and 13). In a boundary fit the variances
      and covariance have no standard error, test or Wald interval.
    data_tests:
      - unique_key:
          arguments: {columns: [model, term]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: term
        description: >-
          The parameter, such as in_transcript, a:b, cut1, var(intercept) or cov(intercept,a).
      - name: term_order
        description: The term's place in the model, from 1.
      - name: kind
        description: fixed, cutpoint, variance or covariance.
      - name: estimate
        description: Maximum-likelihood estimate. A positive coefficient means higher grades.
        data_tests:
          - not_null
      - name: std_error
        description: From the observed information.
        data_tests:
          - in_range: {arguments: {min: 0}}
      - name: z
        description: estimate / std_error, for coefficients and the covariance.
      - name: p_value
        description: Two-sided, from the normal distribution.
        data_tests:
          - in_range: {arguments: {min: 0, max: 1}}
      - name: ci_low
        description: Lower 95% Wald limit; taken on the log scale for a variance.
      - name: ci_high
        description: Upper 95% Wald limit.
      - name: p_value_t
        description: Two-sided, from t with n_groups - 1 degrees of freedom.
      - name: ci_low_t
        description: Lower 95% limit by t, which covers better with few participants.
      - name: ci_high_t
        description: Upper 95% limit by t.
      - name: odds_ratio
        description: >-
          exp(estimate) for a coefficient; the odds of a higher grade, within a participant.
      - name: odds_ratio_low
        description: exp(ci_low).
      - name: odds_ratio_high
        description: exp(ci_high).
      - name: slope_low
        description: >-
          For a term with a random slope, the estimate less one standard deviation of the slopes.
      - name: slope_high
        description: The estimate plus one such standard deviation.
      - name: slope_odds_ratio_low
        description: exp(slope_low).
      - name: slope_odds_ratio_high
        description: exp(slope_high).
      - name: bootstrap_replicates
        description: >-
          Replicates that gave this parameter; null unless the setting of that name is above 0.
      - name: bootstrap_std_error
        description: Standard deviation of the replicates; null with fewer than 20.
      - name: bootstrap_ci_low
        description: Their 2.5th percentile.
      - name: bootstrap_ci_high
        description: Their 97.5th percentile.

  - name: fct_model_dropped_rows
    description: >-
      One row per model and cause of leaving rows out. A row counts under the first cause that
      applies.
    data_tests:
      - unique_key:
          arguments: {columns: [model, step]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: step
        description: The order in which the causes were applied, from 1.
      - name: stage
        description: filter, or missing for a null or non-finite value.
      - name: cause
        description: The part of the filter that was not true, or the gap.
      - name: n_dropped
        description: Rows dropped at this step.
      - name: n_remaining
        description: Rows left after it.

  - name: fct_model_predictions
    description: >-
      One row per fitted model, predictor, value and grade, giving the mean probability of the grade
      if every row had that value, averaged over the random effects.
    data_tests:
      - unique_key:
          arguments: {columns: [model, variable, value, category]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: variable
        description: The column that is set.
      - name: value
        description: >-
          As text, a level of a factor or 0/1 column, or else the 10th, 25th, 50th, 75th or 90th
          percentile.
      - name: category
        description: The grade, as text.
      - name: probability
        description: Sums to 1 over the grades.
        data_tests:
          - in_range: {arguments: {min: 0, max: 1}}
      - name: std_error
        description: Delta-method standard error of the probability.
      - name: ci_low
        description: Lower limit of the 95% interval.
      - name: ci_high
        description: Upper limit of the 95% interval.

  - name: fct_model_marginal_effects
    description: >-
      One row per fitted model, predictor, contrast and grade, giving the average marginal effect on
      the grade's probability, through interactions and averaged over the random effects.
    data_tests:
      - unique_key:
          arguments: {columns: [model, variable, contrast, category]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: variable
        description: The column that changes.
      - name: contrast
        description: >-
          'per unit' for a derivative, or the two levels compared, such as '1 vs 0'.
      - name: category
        description: The grade, as text.
      - name: effect
        description: >-
          The change in probability; sums to 0 over the grades. Null where no derivative exists.
      - name: std_error
        description: Delta-method standard error of the effect.
      - name: ci_low
        description: Lower limit of the 95% interval.
      - name: ci_high
        description: Upper limit of the 95% interval.

  - name: fct_model_participant_effects
    description: One row per fitted model, participant and random effect.
    data_tests:
      - unique_key:
          arguments: {columns: [model, group_id, term]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: group_id
        description: The participant, or the value of whichever column the formula groups by.
      - name: term
        description: intercept, or the column with a random slope.
      - name: n_obs
        description: The participant's rows in the fit.
      - name: deviation
        description: Posterior mean of the participant's departure from the average, in log odds.
      - name: posterior_sd
        description: Its posterior standard deviation, taking the fitted parameters as known.
      - name: estimate
        description: >-
          The participant's own intercept or slope, which is the deviation plus the term's
          coefficient. In a model with interactions it holds where the other variable is 0.

  - name: fct_model_comparisons
    description: >-
      One row per pair of nested models whose filters keep the same rows. Both are fitted to the
      rows that both can use.
    data_tests:
      - unique_key:
          arguments: {columns: [model, reduced_model]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: reduced_model
        description: A model whose terms are all in this one.
      - name: n_obs
        description: The common rows.
      - name: n_rows_set_aside
        description: Rows that the reduced model uses by itself, but not here.
      - name: log_likelihood
        description: Of the larger model.
      - name: reduced_log_likelihood
        description: Of the reduced model on the common rows.
      - name: aic
        description: Of the larger model.
      - name: reduced_aic
        description: Of the reduced model on the common rows.
      - name: bic
        description: Of the larger model.
      - name: reduced_bic
        description: Of the reduced model on the common rows.
      - name: statistic
        description: Twice the difference in log likelihood.
      - name: df
        description: The difference in parameters.
      - name: distribution
        description: The reference distribution; chi2 is conservative if the random parts differ.
      - name: p_value
        description: Small if the added terms improve the fit.
        data_tests:
          - in_range: {arguments: {min: 0, max: 1}}
      - name: reason
        description: Why there is no test.

  - name: fct_model_proportional_odds
    description: >-
      One row per fitted model and coefficient, with a likelihood-ratio test that the coefficient is
      the same at every cutpoint.
    data_tests:
      - unique_key:
          arguments: {columns: [model, term]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: term
        description: The coefficient that is freed, or (all) for all of them at once.
      - name: statistic
        description: Twice the gain in log likelihood.
      - name: df
        description: The parameters added.
      - name: p_value
        description: Small if proportional odds do not hold.
      - name: reason
        description: Why there is no test, or why to read it with care.

  - name: fct_model_leave_one_out
    description: One row per fitted model, participant left out and coefficient.
    data_tests:
      - unique_key:
          arguments: {columns: [model, group_id, term]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: group_id
        description: The participant, or the value of whichever column the formula groups by.
      - name: term
        description: The coefficient.
      - name: estimate
        description: Without that participant; null if there is then no estimate.
      - name: std_error
        description: Its standard error.
      - name: method
        description: >-
          refit, or one_step for the single Newton step that is used beyond 50 participants.
      - name: reason
        description: Why there is no estimate.

  - name: fct_model_robustness
    description: >-
      One row per fitted model and coefficient, beside the same coefficient with the length-adjusted
      similarity, and its range with each participant left out.
    data_tests:
      - unique_key:
          arguments: {columns: [model, term]}
    columns:
      - name: model
        description: The model's name in the regressions seed.
      - name: term
        description: The coefficient.
      - name: estimate
        description: As in fct_model_terms.
      - name: std_error
        description: As in fct_model_terms.
      - name: p_value
        description: As in fct_model_terms.
      - name: adjusted_status
        description: >-
          Status of the fit with composite_usage_adjusted in place of composite_usage. Null, like
          all the adjusted columns, if the model does not use the composite.
      - name: adjusted_reason
        description: Why that status is not ok.
      - name: adjusted_n_obs
        description: Rows in that fit.
      - name: adjusted_estimate
        description: The coefficient in that fit.
      - name: adjusted_std_error
        description: Its standard error.
      - name: adjusted_p_value
        description: Its two-sided normal p-value.
      - name: adjusted_ci_low
        description: Its lower 95% Wald limit.
      - name: adjusted_ci_high
        description: Its upper 95% Wald limit.
      - name: left_out_min
        description: The lowest estimate with one participant left out.
      - name: left_out_max
        description: The highest such estimate.
      - name: most_influential
        description: The participant whose absence moves the estimate most.
      - name: n_sign_changes
        description: Participants whose absence reverses the sign.
      - name: n_significance_changes
        description: Participants whose absence moves the normal p-value across 0.05.
      - name: n_without_estimate
        description: Participants without whom the model has no estimate.
