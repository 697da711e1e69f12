"""How well the suggested codes match those that were given blind."""

from collections.abc import Iterator

from atwork.report.blocks import Block, Fold, Format, Table, Text, tabulate
from atwork.report.results import Results
from atwork.report.wording import counted, listed, two, whole

SAMPLES = {"blind": "1 or more", "double": "2 or more"}
RATERS = {"suggestions": "Suggestions", "base_rates": "Base rates", "coders": "Another coder"}
INTERVAL: dict[str, Format] = {"95% CI low": two, "95% CI high": two}


def suggestion_agreement(results: Results) -> list[Block]:
    means = tabulate(
        "suggestion_agreement",
        "Agreement of model-labelled suggestions with blind codes",
        results.frame(
            """select kind, sample, rater, alpha, alpha_low, alpha_high, f1, n_codes,
                n_participants, n_chosen / n_given
            from fct_suggestion_agreement where code is null
            order by kind desc, sample, rater desc"""
        ),
        {
            "Kind": str.capitalize,
            "Blind readers": SAMPLES.__getitem__,
            "Compared": RATERS.__getitem__,
            "Alpha per code": two,
            **INTERVAL,
            "F1 per code": two,
            "Codes": whole,
            "People": whole,
            "Chosen / given": two,
        },
        "Means over the codes that the blind coders gave. A person's suggestions were made without "
        "their own codes. Base rates guess at random, as often as a speaker has the code in the "
        "other transcripts. The intervals resample people, and need five of them.",
    )
    by_code = tabulate(
        "suggestion_agreement_by_code",
        "Agreement of model-labelled suggestions with blind codes, by code",
        results.frame(
            f"""with figures as (
                select code, max(n_given) filter (sample = 'blind') as n_given,
                    max(columns('^(n_chosen|alpha.*|f1)$'))
                        filter (sample = 'blind' and rater = 'suggestions'),
                    max(alpha) filter (sample = 'blind' and rater = 'base_rates') as base_rates,
                    max(alpha) filter (sample = 'double' and rater = 'suggestions') as ours,
                    max(alpha) filter (rater = 'coders') as theirs
                from fct_suggestion_agreement group by code
            )
            select label, shown_name, n_given, n_chosen, alpha, alpha_low, alpha_high, f1,
                base_rates, ours, theirs
            from figures inner join {results.codes} using (code)
            left join dim_subtasks on code = subtask_id order by outline_order, label"""
        ),
        {
            "Code": str,
            "Name": str,
            "Given": whole,
            "Chosen": whole,
            "Alpha": two,
            **INTERVAL,
            "F1": two,
            "Base rates' alpha": two,
            "Alpha where several read": two,
            "Coders' alpha there": two,
        },
        "An interval needs five people who have the code, and both a match and a clash.",
    )
    if isinstance(means, Text) or not isinstance(by_code, Table):
        return []
    return [means, Fold(by_code.caption, [by_code])]


def in_methods(results: Results) -> Iterator[str]:
    found = results.rows("select distinct model from int_suggestions where model is not null")
    models = listed(sorted(row["model"] for row in found))
    for row in results.rows(
        """select kind, count(distinct participant_id) as n from int_labels where stands_in
        group by kind order by kind desc"""
    ):
        yield (
            f"For {counted(row['n'], 'participant')}, {row['kind']} codes were model-labelled: "
            f"where nobody had coded, unreviewed suggestions from {models} stood in."
        )
    for row in results.rows(
        """select ours.*, base.alpha as base_alpha from fct_suggestion_agreement as ours
        inner join fct_suggestion_agreement as base using (kind, sample)
        where sample = 'blind' and coalesce(ours.code, base.code) is null and ours.alpha is not null
            and (ours.rater, base.rater) = ('suggestions', 'base_rates') order by kind desc"""
    ):
        low, high = row["alpha_low"], row["alpha_high"]
        interval = "" if low is None else f" (95% CI {two(low)} to {two(high)})"
        yield (
            f"Out of sample, model-labelled suggestions matched the blind {row['kind']} codes of "
            f"{counted(row['n_participants'], 'participant')} with a mean alpha per code of "
            f"{two(row['alpha'])}{interval}, against {two(row['base_alpha'])} for base rates alone."
        )
    if results.has("fct_findings where correction = 'corrected'"):
        yield (
            "Findings that rest on suggestions were corrected from the sample that was coded "
            "blind, taken as random, by predict-then-debias with a tuned weight and a jackknife "
            "over participants."
        )
    if results.has("fct_findings where correction = 'withheld'"):
        yield "Those that rest on suggestions and could not be corrected were withheld."
    if results.is_model_labelled:
        yield "No other figure is corrected for the suggestions' errors."
