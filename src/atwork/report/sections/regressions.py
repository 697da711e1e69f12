"""The regression tables in the paper's layout, with their coefficients and predictions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from atwork.report.blocks import (
    Block,
    Cell,
    Figure,
    Fold,
    Format,
    Heading,
    Line,
    Section,
    Table,
    Text,
    tabulate,
)
from atwork.report.figures.estimates import coefficient_plot, probability_plot
from atwork.report.fits import Fit
from atwork.report.results import Results, Row, grouped
from atwork.report.wording import (
    STARS,
    decimal,
    factors,
    in_prose,
    p_equals,
    probability,
    stars,
    term_label,
    two,
    whole,
)

TOPICS = {
    3: "Appearance in the transcript",
    4: "Usage of generated content",
    5: "Coherence, diversity and usage",
    6: "Distance to the information frontier",
    13: "Distance to the frontier, with interactions",
}
GROUPS = {
    "fixed": "Fixed effects",
    "cutpoint": "Cutpoints",
    "variance": "Random effects",
    "covariance": "Random effects",
}
TERM_COLUMNS: dict[str, tuple[str, Format]] = {
    "estimate": ("Coefficient", decimal),
    "std_error": ("Std. error", decimal),
    "z": ("z", two),
    "p_value": ("p", probability),
    "ci_low": ("95% CI low", decimal),
    "ci_high": ("95% CI high", decimal),
    "odds_ratio": ("Odds ratio", decimal),
}
FIT_LINES: dict[str, tuple[str, Format]] = {
    "n_obs": ("Observations", whole),
    "n_groups": ("Groups", whole),
    "log_likelihood": ("Log likelihood", two),
    "aic": ("AIC", two),
}
INTERVAL: dict[str, Format] = {"95% CI low": decimal, "95% CI high": decimal}


def regressions(results: Results, fits: list[Fit]) -> Section:
    fitted = [fit for fit in fits if fit.terms]
    blocks: list[Block] = [Text("The study lists no models in seeds/regressions.csv.")]
    status = Fold("Every model's formula, filter and status", [_status(fits)])
    if fits and not fitted:
        first = f"{fits[0].label}: {fits[0].row['reason']}"
        blocks = [Text(f"No model could be estimated. {first}"), status]
    elif fitted:
        blocks = [
            Text(
                "Ordered logits, with one row per participant and subtask. Tables are numbered as "
                "in the paper, “Evaluations at Work”; the figures in them are this study's."
            ),
            *_tables(fits),
            status,
            *_coefficients(results, fitted),
            *_predictions(results, fitted),
        ]
    return Section("regressions", "Regressions", blocks)


def _tables(fits: list[Fit]) -> Iterator[Block]:
    for table, members in groupby(fits, lambda fit: fit.table):
        family = list(members)
        if not family[0].number:
            yield from map(in_full, family)
        elif not any(fit.terms for fit in family):
            yield Text(f"Table {table} is empty. {' '.join(_remarks(family))}")
        else:
            yield side_by_side(family)
            details = [in_full(fit) for fit in family if fit.terms]
            yield Fold(f"Table {table}'s models in full, with cutpoints and intervals", details)


def in_full(fit: Fit) -> Table | Text:
    """The layout of the paper's Tables 3 and 4."""
    row = fit.row
    if not fit.terms:
        return Text(f"{fit.label} has no estimate. {row['reason']}")
    lines = []
    for group, terms in groupby(fit.terms.values(), lambda term: GROUPS[term["kind"]]):
        lines.append(_heading(group, len(TERM_COLUMNS)))
        for term in terms:
            cells = [
                Cell() if term[key] is None else Cell.of(term[key], form)
                for key, (_, form) in TERM_COLUMNS.items()
            ]
            lines.append(Line([Cell.of(term_label(term["term"])), *cells]))
    note = f"{fit.sample}" + (f", where {row['filter']}" if row["filter"] else "")
    note += f". Log likelihood {two(row['log_likelihood'])}, AIC {two(row['aic'])}."
    if row["lr_p_value"] is not None:
        note += (
            f" Against the plain ordered logit: {row['lr_distribution']} = "
            f"{two(row['lr_statistic'])}, {p_equals(row['lr_p_value'])}."
        )
    if row["reason"]:
        note += f" {row['reason']}"
    topic = TOPICS[fit.table] if fit.table else "Ordered logit"
    caption = f"{fit.label}. {topic}: {in_prose(fit.outcome)}"
    header = ["Parameter", *(heading for heading, _ in TERM_COLUMNS.values())]
    name = fit.file_name if fit.table else f"model-{fit.file_name}"
    return Table(name, caption, header, lines, note)


def side_by_side(family: list[Fit]) -> Table:
    """The layout of the paper's Tables 5, 6 and 13."""
    kinds = {name: term["kind"] for fit in family for name, term in fit.terms.items()}
    fixed = [name for name in kinds if kinds[name] == "fixed"]
    fixed.sort(key=lambda name: len(factors(name)))
    random = [name for name in kinds if GROUPS[kinds[name]] == "Random effects"]
    lines = [line for name in fixed for line in _estimate_lines(name, family)]
    if random:
        lines.append(_heading("Random effects", len(family)))
        lines += [line for name in random for line in _estimate_lines(name, family)]
    for key, (label, form) in FIT_LINES.items():
        cells = [Cell.of(fit.row[key] if fit.terms else None, form) for fit in family]
        lines.append(Line([Cell.of(label), *cells], "rule" if key == "n_obs" else "plain"))
    samples = list(dict.fromkeys(fit.row["sample_id"] for fit in family if fit.terms))
    note = [", ".join(f"{mark} p < {level}" for level, mark in STARS.items()) + "."]
    note.append("Standard errors are in parentheses.")
    if len(samples) > 1:
        letters = {sample: chr(ord("A") + n) for n, sample in enumerate(samples)}
        cells = [Cell.of(letters.get(fit.row["sample_id"])) for fit in family]
        lines.append(Line([Cell.of("Sample"), *cells]))
        note.append("Compare log likelihood and AIC only between models with the same sample.")
    filters = {fit.row["filter"] for fit in family}
    if len(filters) == 1 and all(filters):
        note.append(f"Rows where {filters.pop()}.")
    outcomes = " or ".join(dict.fromkeys(in_prose(fit.outcome) for fit in family))
    table = family[0].table or 0
    return Table(
        f"table{table}",
        f"Table {table}. {TOPICS[table]}: {outcomes}",
        ["Parameter", *(f"Model {fit.number}" for fit in family)],
        lines,
        " ".join([*note, *_remarks(family)]),
    )


def _estimate_lines(name: str, family: list[Fit]) -> list[Line]:
    label = term_label(name)
    estimates, errors = [Cell.of(label)], [Cell("", f"{label}, standard error")]
    for fit in family:
        term = fit.terms.get(name, {})
        cell = Cell.of(term.get("estimate"), decimal)
        estimates.append(replace(cell, text=cell.text + stars(term.get("p_value"))))
        error = term.get("std_error")
        errors.append(Cell() if error is None else Cell(f"({decimal(error)})", error))
    return [Line(estimates), Line(errors, "error")]


def _heading(text: str, n_blank: int) -> Line:
    return Line([Cell.of(text), *[Cell()] * n_blank], "heading")


def _remarks(family: list[Fit]) -> Iterator[str]:
    rows = ({"number": fit.number, **fit.row} for fit in family if fit.row["reason"])
    for reason, alike in grouped(rows, "reason").items():
        numbers = ", ".join(str(row["number"]) for row in alike)
        state = "" if alike[0]["status"] == "boundary" else ", no estimate"
        yield f"Model{'s' if len(alike) > 1 else ''} {numbers}{state}: {reason}"


def _status(fits: list[Fit]) -> Table:
    lines = []
    for fit in fits:
        row = fit.row
        cells = (fit.label, row["formula"], row["filter"], row["status"].replace("_", " "))
        lines.append(Line([Cell.of(cell) for cell in (*cells, row["reason"])]))
    return Table("models", "The models", ["Model", "Formula", "Filter", "Status", "Reason"], lines)


def _coefficients(results: Results, fitted: list[Fit]) -> Iterator[Block]:
    rows = [{"label": fit.label, **fit.terms[name]} for fit in fitted for name in fit.coefficients]
    if rows:
        yield Heading("Coefficients")
        yield Figure(
            "coefficients",
            "Each coefficient in log odds, with its 95% interval, in every model that has it. A "
            "filled point's interval leaves out 0. Panels have their own scales. In a model with "
            "an interaction, a main effect holds where the other variable is 0.",
            coefficient_plot(grouped(rows, "term"), results.is_synthetic),
        )


def _predictions(results: Results, fitted: list[Fit]) -> Iterator[Block]:
    predictions = results.frame(
        """select model, variable, value, category, probability, ci_low, ci_high
        from fct_model_predictions where list_contains(?, model)
        order by list_position(?, model), variable, try_cast(value as double), value,
            try_cast(category as double), category""",
        *[[fit.name for fit in fitted if fit.headlines] or [""]] * 2,
    )
    by_model = grouped(predictions.to_dicts(), "model")
    panels: dict[tuple[str, str], list[Row]] = {}
    for fit in fitted:
        for variable, rows in grouped(by_model[fit.name], "variable").items():
            if fit.table is None or variable in fit.headlines:
                panels[term_label(variable), f"{fit.label}: {in_prose(fit.outcome)}"] = rows
    if not panels:
        return
    yield Heading("Predicted probabilities")
    yield Figure(
        "predicted_probabilities",
        "The probability of each grade, in percent, if every row had the value on the left, "
        "averaged over the rows and the random effects. A quantity is set to its 10th, 25th, "
        "50th, 75th and 90th percentiles, where these differ.",
        probability_plot(panels, results.is_synthetic),
    )
    effects = results.frame(
        """select model, variable, contrast, category, effect, ci_low, ci_high
        from fct_model_marginal_effects where list_contains(?, model)
        order by list_position(?, model), variable, contrast,
            try_cast(category as double), category""",
        *[list(by_model)] * 2,
    )
    labels = {fit.name: fit.label for fit in fitted}
    start: dict[str, Format] = {"Model": labels.__getitem__, "Predictor": term_label}
    tables = [
        tabulate(
            "predicted_probabilities",
            "Predicted probabilities",
            predictions,
            start | {"Value": str, "Grade": str, "Probability": decimal} | INTERVAL,
        ),
        tabulate(
            "marginal_effects",
            "Average marginal effects on each grade's probability",
            effects,
            start | {"Contrast": str, "Grade": str, "Effect": decimal} | INTERVAL,
        ),
    ]
    yield Fold("The probabilities with their intervals, and marginal effects", tables)
