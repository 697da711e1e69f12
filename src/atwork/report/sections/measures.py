"""How the composite is made, and how well coders and graders agreed."""

from atwork.report.blocks import Block, Fold, Format, Section, Table, Text, tabulate
from atwork.report.results import Results
from atwork.report.wording import counted, decimal, percent, term_label, whole

ALL = "coalesce(cohort, '(all)')"


def measures(results: Results) -> Section:
    blocks: list[Block] = [_loadings(results)] if results.has("fct_mentions") else []
    blocks += _reliability(results)
    return Section("measures", "Composite and reliability", blocks)


def _loadings(results: Results) -> Table | Text:
    found = results.frame("from fct_usage_loadings order by loading desc nulls last")
    used = found.filter("is_used").to_dicts()
    if not used:
        return Text(
            "There are no loadings: too few subtasks have both a passage and a report for any "
            "usage measure to vary."
        )
    return tabulate(
        "loadings",
        "Loadings of composite usage",
        found.select("component", "loading", "std_dev", "is_used"),
        {
            "Measure": term_label,
            "Loading": decimal,
            "Std. dev.": decimal,
            "Used": lambda is_used: "yes" if is_used else "no: it does not vary",
        },
        f"The first principal component explains {percent(used[0]['variance_explained'])} of the "
        f"variance, over {counted(used[0]['n_rows'], 'row')}. Word overlap and number matches "
        "enter as log(1 + count)."
        + (
            " A negative loading means that more of that measure lowers the composite, which "
            "then cannot be read simply as more use."
            if any(row["loading"] < 0 for row in used)
            else ""
        ),
    )


def _reliability(results: Results) -> list[Block]:
    agreement: dict[str, Format] = {
        "Agreement": percent,
        "Cohen's kappa": decimal,
        "Krippendorff's alpha": decimal,
    }
    coders = tabulate(
        "coder_agreement",
        "Agreement between coders",
        results.frame(
            f"""select {ALL}, n_utterances, agreement, kappa, alpha from fct_code_reliability
            where code is null order by cohort nulls first"""
        ),
        {"Cohort": str, "Utterances": whole, **agreement},
        "Pooled over the codes, on utterances that several coders read. Most decisions are that a "
        "code is absent, so raw agreement runs high.",
        "no utterance was read by more than one coder.",
    )
    by_code = tabulate(
        "coder_agreement_by_code",
        "Agreement between coders, by code",
        results.frame(
            f"""select label, shown_name, n_given::bigint, agreement, kappa, alpha
            from fct_code_reliability inner join {results.codes} using (code)
            left join dim_subtasks on code = subtask_id
            where cohort is null order by outline_order, label"""
        ),
        {"Code": str, "Name": str, "Times given": whole, **agreement},
    )
    graders = tabulate(
        "grader_agreement",
        "Agreement between graders",
        results.frame(
            f"""select {ALL}, grade, n_items, kappa, alpha from fct_grade_reliability
            order by cohort nulls first, grade"""
        ),
        {
            "Cohort": str,
            "Grade": term_label,
            "Subtasks": whole,
            "Weighted kappa": decimal,
            "Ordinal alpha": decimal,
        },
        "On subtasks with several graders. Kappa has quadratic weights; alpha is Krippendorff's.",
        "no subtask was graded by more than one grader.",
    )
    folded: list[Block] = [Fold(by_code.caption, [by_code])] if isinstance(by_code, Table) else []
    coding = [coders, *folded] if results.has("stg_codes") else []
    return [*coding, graders] if results.grades else coding
