"""What was found, in plain sentences."""

import re
from collections.abc import Iterator

from atwork.report.blocks import Block, Finding, Section, Text
from atwork.report.fits import HEADLINES, Fit
from atwork.report.results import Results, Row, grouped
from atwork.report.wording import counted, decimal, factors, in_prose, listed, p_equals, percent

ALPHA = 0.05
# A predictor as a sentence's subject, and the step that its odds ratio refers to.
SUBJECTS = {
    "in_transcript": ("Discussing a subtask with the model", "against subtasks not discussed"),
    "composite_usage": ("More use of the model's content", "per unit of composite usage"),
    "avg_response_coherence": (
        "A more scattered response",
        "per step of average response coherence, where higher is more scattered",
    ),
    "median_diversity": ("A turn that ranged more widely", "per step of median diversity"),
    "avg_distance_to_frontier": (
        "Greater distance from what had already been discussed",
        "per step of average distance to the frontier",
    ),
    "ai_share": ("A larger AI share of the report", "for a share of 100% against 0%"),
}
SCOPES = {
    None: "",
    "completeness >= 1": " among attempted subtasks",
    "completeness >= 1 and in_transcript": " among attempted subtasks that were discussed",
}
READING = (
    "These are associations, and do not show that the model caused a grade. An odds ratio above "
    "1 means higher odds of a higher grade; in a model with random effects it holds the "
    "participant's own level fixed. Which models to quote does not depend on their results, and no "
    "p-value is corrected for multiple testing."
)


def findings(results: Results, fits: list[Fit]) -> Section:
    checks = results.rows(
        """select robustness.*, odds.p_value as odds_p_value from fct_model_robustness as robustness
        left join fct_model_proportional_odds as odds using (model, term)"""
    )
    by_term = {(check["model"], check["term"]): check for check in checks}
    associations = [
        association(fit, term, by_term[fit.name, term], fits)
        for fit in fits
        for term in fit.headlines
    ]
    blocks: list[Block] = [Text(_size(results)), *associations]
    blocks += [*_origins(results), *_dialogue(results), *_unfitted(results, fits)]
    if associations:
        if results.rows("select 1 from fct_usage_loadings where loading < 0"):
            blocks.append(Text("Composite usage has a negative loading, so read it with care."))
        blocks.append(Text(READING))
    return Section("findings", "What was found", blocks)


def association(fit: Fit, name: str, check: Row, fits: list[Fit]) -> Finding:
    term, outcome = fit.terms[name], in_prose(fit.outcome)
    is_clear = _verdict(term) != 0
    first, *partners = factors(name)
    if partners:
        verb = "varied" if is_clear else "did not clearly vary"
        claim = f"The association of {in_prose(first)} with {outcome} {verb} with "
        claim += listed([in_prose(partner) for partner in partners])
        measure, step = "Ratio of odds ratios", "for the interaction"
    else:
        measure, (subject, step) = "Odds ratio", _subject(name)
        direction = "higher" if term["estimate"] > 0 else "lower"
        link = f"was associated with {direction}" if is_clear else "had no clear association with"
        claim = f"{subject} {link} {outcome}"
    condition = fit.row["filter"]
    claim += SCOPES.get(condition, f" in the rows where {condition}")
    if moderators := fit.moderators(name):
        claim += f", with {listed([in_prose(m) for m in moderators])} at 0 or the base level"

    ratio, low, high = (
        _ratio(term, key) for key in ("odds_ratio", "odds_ratio_low", "odds_ratio_high")
    )
    test = "" if term["p_value"] is None else f", {p_equals(term['p_value'])}"
    evidence = f"{measure} {ratio} (95% CI {low} to {high}{test}) {step}"
    others = [other for other in fit.coefficients if other != name and len(factors(other)) == 1]
    if others and not partners:
        evidence += f", adjusting for {listed([in_prose(other) for other in others])}"
    evidence += f". {fit.label}: {fit.sample}."
    cautions = [*_other_models(fit, name, fits), *_cautions(fit, term, check, is_clear)]
    return Finding(claim + ".", evidence, cautions)


def _verdict(term: Row) -> int:
    """1 or -1 for a clear association, by its sign, and otherwise 0."""
    if term["p_value"] is None or term["p_value"] >= ALPHA:
        return 0
    return 1 if term["estimate"] > 0 else -1


def _other_models(fit: Fit, name: str, fits: list[Fit]) -> Iterator[str]:
    """Where the paper's other models disagree. Beside an interaction a term means another thing."""
    differing = [
        f"{other.label} (ratio {_ratio(term, 'odds_ratio')}, {p_equals(term['p_value'])})"
        for other in fits
        if fit.table and other.table and other.outcome == fit.outcome
        if (term := other.terms.get(name)) and term["p_value"] is not None
        if not other.moderators(name) and _verdict(term) != _verdict(fit.terms[name])
    ]
    if differing:
        yield f"The result depends on the model: it differs in {listed(differing, 3)}."


def _subject(name: str) -> tuple[str, str]:
    if name in SUBJECTS:
        return SUBJECTS[name]
    if level := re.fullmatch(r"(.+?)\[T\.(.*)\]", name, re.DOTALL):
        return f"Having {level[1]} “{level[2]}”", "against the base level"
    return f"A higher value of {in_prose(name)}", "per unit"


def _ratio(term: Row, key: str) -> str:
    """With enough decimals that a limit does not round to 1 and hide its side."""
    if term[key] is None:
        return "undefined"
    limits = [term[key] for key in ("odds_ratio_low", "odds_ratio_high") if term[key] is not None]
    places = next((n for n in range(2, 6) if all(round(x, n) != 1 for x in limits)), 6)
    return decimal(term[key], places)


def _cautions(fit: Fit, term: Row, check: Row, is_clear: bool) -> Iterator[str]:
    if fit.row["status"] == "boundary":
        yield "The fit lies on a boundary, which its interval takes as given."
    if is_clear and (term["p_value_t"] or 0) >= ALPHA:
        yield f"The t test, which suits few participants, gives {p_equals(term['p_value_t'])}."
    if n := check["n_significance_changes"]:
        who = "one participant" if n == 1 else f"any one of {n} participants"
        yield f"Leaving out {who} moves p across {ALPHA}."
    if (p := check["adjusted_p_value"]) is not None:
        if (p < ALPHA) != is_clear:
            yield f"With length-adjusted similarity, {p_equals(p)}."
        elif is_clear and check["adjusted_estimate"] * term["estimate"] < 0:
            yield "With length-adjusted similarity, the direction reverses."
    if (p := check["odds_p_value"]) is not None and p < ALPHA:
        yield f"The ratio differs between grades (proportional odds, {p_equals(p)})."


def _size(results: Results) -> str:
    n = results.row(
        """select count(*) as people, count(distinct cohort) as cohorts,
            coalesce(sum(n_turns), 0)::bigint as turns,
            count(*) filter (n_turns > 0) as transcripts,
            count(*) filter (report_words > 0) as reports,
            coalesce(sum(n_graded), 0)::bigint as graded
        from dim_participants"""
    )
    if not n["people"]:
        return "The study has no participants yet, so there is nothing to find."
    return (
        f"This {'synthetic ' if results.is_synthetic else ''}study has "
        f"{counted(n['people'], 'participant')} in {counted(n['cohorts'], 'cohort')}, on a task of "
        f"{counted(len(results.subtasks), 'subtask')}. It holds "
        f"{counted(n['transcripts'], 'transcript')} with {counted(n['turns'], 'turn')}, "
        f"{counted(n['reports'], 'report')} and {counted(n['graded'], 'graded subtask')}."
    )


def _origins(results: Results) -> Iterator[Finding]:
    found = results.row(
        """select count(*) as n, median(ai_share) as median, min(ai_share) as low,
            max(ai_share) as high, avg(copied_share) as copied,
            avg(paraphrased_share) as paraphrased, avg(echoed_share) as echoed
        from fct_report_origins inner join dim_participants using (participant_id)
        where ai_share is not null and n_turns > 0"""
    )
    if n := found.pop("n"):
        share = {name: percent(value) for name, value in found.items()}
        yield Finding(
            f"In the median report, {share['median']} of the words were traced to the model.",
            f"The range is {share['low']} to {share['high']}, over {counted(n, 'participant')} "
            f"with both a transcript and a report. On average {share['copied']} of a report was "
            f"copied and {share['paraphrased']} paraphrased; another {share['echoed']} was the "
            "person's own words, which the model had echoed.",
        )


def _dialogue(results: Results) -> Iterator[Finding]:
    n = results.row(
        """select count(*) filter (speaker = 'user') as asked,
            count(*) filter (speaker = 'assistant') as given,
            count(*) filter (list_contains(unanswered, subtask_id)) as unanswered,
            count(*) filter (list_contains(unsolicited, subtask_id)) as unsolicited
        from fct_mentions inner join fct_turns using (participant_id, turn)"""
    )
    if n["asked"] and n["given"]:
        yield Finding(
            f"The model left {percent(n['unanswered'] / n['asked'])} of the subtasks in prompts "
            f"unanswered, and {percent(n['unsolicited'] / n['given'])} of those in its responses "
            "were unsolicited.",
            f"That is {n['unanswered']:,} of {n['asked']:,} mentions in prompts, and "
            f"{n['unsolicited']:,} of {n['given']:,} in responses, as coded.",
        )


def _unfitted(results: Results, fits: list[Fit]) -> Iterator[Text]:
    if not results.rows("select 1 from dim_participants where n_graded > 0 limit 1"):
        yield Text("There are no grades yet, so nothing can be said about the quality of the work.")
        return
    missing = [
        {"label": fit.label, "reason": fit.row["reason"]}
        for fit in fits
        if not fit.terms and (fit.table is None or fit.name in HEADLINES)
    ]
    for reason, models in grouped(missing, "reason").items():
        yield Text(f"No estimate for {'; '.join(model['label'] for model in models)}. {reason}")
