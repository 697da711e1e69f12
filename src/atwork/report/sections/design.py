"""Who was in each condition, and each outcome by condition."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import polars as pl

from atwork.report.blocks import Block, Cell, Figure, Fold, Line, Section, Table, Text
from atwork.report.figures.outcomes import Sample, outcome_plot
from atwork.report.results import Results
from atwork.report.sections.descriptives import OF_ATTEMPTS
from atwork.report.wording import counted, decimal, listed, term_label, two, whole

MOST_CONDITIONS = 12
# A column with more levels, or with a level that fewer people share, may identify someone.
MOST_LEVELS, FEWEST_PEOPLE = 8, 3
WHO, ARM = "participant_id", "_condition"


@dataclass(frozen=True)
class Design:
    """`members` has a row for each person and condition that they were in."""

    column: str
    conditions: list[str]
    members: pl.DataFrame

    @property
    def is_within(self) -> bool:
        return self.members[WHO].is_duplicated().any()

    def assigned(self, rows: pl.DataFrame) -> pl.DataFrame:
        if self.column in rows:
            return rows.with_columns(_labels(rows[self.column]))
        return rows.join(self.members, on=WHO)

    def samples(self, rows: pl.DataFrame, value: pl.Expr) -> dict[str, Sample]:
        """Each person counts once in a condition, with the mean of their rows there."""
        mean = value.cast(float).sort().mean()  # sorted, so that the last digit is always the same
        means = self.assigned(rows).group_by(WHO, ARM).agg(_value=mean)
        means = means.filter(pl.col("_value").is_finite()).sort("_value")
        return {
            condition: Sample(means.filter(pl.col(ARM) == condition)["_value"].to_list())
            for condition in self.conditions
        }


def design(results: Results) -> Section:
    people, attempts = (results.frame(f"from int_{of}_rows") for of in ("participant", "attempt"))
    blocks: list[Block] = []
    if found := _find(people, attempts):
        formulas = results.frame("select formula from fct_model_fits order by model")["formula"]
        outcomes = [formula.split("~")[0].strip().strip("`") for formula in formulas.drop_nulls()]
        blocks += [Text(_describe(found, people, attempts))]
        if len(found.conditions) <= MOST_CONDITIONS:
            blocks += [_balance(results, found, people, attempts, outcomes)]
            blocks += _outcomes(results, found, people, attempts, outcomes)
    return Section("design", "The design", blocks)


def _find(people: pl.DataFrame, attempts: pl.DataFrame) -> Design | None:
    for column in ("condition", "cohort"):
        rows = people if column in people else attempts
        if column in rows and len(levels := rows[column].drop_nulls().unique().sort()) > 1:
            members = rows.select(WHO, _labels(rows[column])).drop_nulls().unique()
            return Design(column, _labels(levels).to_list(), members)
    return None


def _labels(conditions: pl.Series) -> pl.Series:
    texts = conditions.cast(pl.String).alias(ARM)
    return texts.str.strip_suffix(".0") if conditions.dtype.is_float() else texts


def _describe(found: Design, people: pl.DataFrame, attempts: pl.DataFrame) -> str:
    text = f"The study has {counted(len(found.conditions), found.column)}"
    if len(found.conditions) > MOST_CONDITIONS:
        return f"{text}, too many to compare side by side."
    if found.is_within:
        text += ". Someone who worked under several counts once under each."
    else:
        text += ", and nobody is in more than one."
    rows, unit = (people, "participant") if found.column in people else (attempts, "attempt")
    if missing := rows[found.column].null_count():
        text += f" Left out here, with no {found.column}: {counted(missing, unit)}."
    return text


def _balance(
    results: Results,
    found: Design,
    people: pl.DataFrame,
    attempts: pl.DataFrame,
    outcomes: Sequence[str],
) -> Table:
    lines = []
    for label, rows in (("Participants", found.members), ("Attempts", found.assigned(attempts))):
        counts = [Cell.of((rows[ARM] == name).sum(), whole) for name in found.conditions]
        lines.append(Line([Cell.of(label), *counts, Cell()]))
    covariates = results.frame(
        "select name from int_formula_columns where source = 'participants' order by name"
    )["name"].to_list()
    terms = "\n".join(results.frame("select term from fct_model_terms")["term"])
    withheld = []
    for name in ["cohort"] * (people["cohort"].n_unique() > 1) + covariates:
        word = rf"(?<!\w){re.escape(name)}(?!\w)"
        if name == found.column or any(re.search(word, outcome) for outcome in outcomes):
            continue
        column = people[name].drop_nulls()
        # The report names the cohorts, and the levels of a fitted factor, in any case.
        is_public = name == "cohort" or re.search(rf"(?m)(?:^|[:(]){word}[^:\[\n]*\[", terms)
        shares = column.unique_counts().to_list()
        if column.dtype != pl.String:
            lines.append(_quantity(name, found.samples(people, pl.col(name))))
        elif is_public or (len(shares) <= MOST_LEVELS and min(shares) >= FEWEST_PEOPLE):
            lines += [
                _level(f"{name}: {level}", found.samples(people, pl.col(name) == level))
                for level in column.unique().sort()
            ]
        else:
            withheld.append(name)
    note = (
        "Mean (SD) or n (%), among the participants who have a value; a mean needs "
        f"{FEWEST_PEOPLE} of them. The standardised difference is the largest between two "
        f"{found.column}s, over the root of their mean variance, and is undefined if they differ "
        "while neither varies. The models' outcomes are left out."
    )
    if withheld:
        note += f" Not shown, since their values could identify someone: {listed(withheld)}."
    header = ["Characteristic", *found.conditions, "Std. difference"]
    return Table("balance", f"The participants, by {found.column}", header, lines, note)


def _quantity(label: str, samples: dict[str, Sample]) -> Line:
    cells, moments = [], []
    for sample in samples.values():
        mean, spread = sample.mean, sample.std_dev
        if len(sample.values) < FEWEST_PEOPLE or mean is None or spread is None:
            cells.append(Cell("—"))
        else:
            cells.append(Cell(f"{two(mean)} ({two(spread)})", f"{mean} ({spread})"))
            moments.append((mean, spread**2))
    return Line([Cell.of(label), *cells, _difference(moments)])


def _level(label: str, samples: dict[str, Sample]) -> Line:
    cells, moments = [], []
    for sample in samples.values():
        if (share := sample.mean) is None:
            cells.append(Cell("—"))
        else:
            cells.append(Cell.of(f"{whole(sum(sample.values))} ({share:.0%})"))
            moments.append((share, share * (1 - share)))
    return Line([Cell.of(label), *cells, _difference(moments)])


def _difference(moments: Sequence[tuple[float, float]]) -> Cell:
    """From each condition's mean and variance. One undefined difference may be the largest."""
    gaps = [
        (abs(mean - other_mean), ((variance + other_variance) / 2) ** 0.5)
        for (mean, variance), (other_mean, other_variance) in combinations(moments, 2)
    ]
    if not gaps or any(gap and not spread for gap, spread in gaps):
        return Cell("—")
    return Cell.of(max(gap and gap / spread for gap, spread in gaps), two)


def _outcomes(
    results: Results,
    found: Design,
    people: pl.DataFrame,
    attempts: pl.DataFrame,
    modelled: Sequence[str],
) -> Iterator[Block]:
    levels = (people, attempts, results.frame("from int_regression_rows"))
    panels = {}
    for name in dict.fromkeys([*OF_ATTEMPTS, *results.grades, *modelled]):
        rows = next((rows for rows in levels if name in rows), None)
        # What is measured once per person belongs to none of their several conditions.
        if rows is None or name == found.column or (rows is people and found.is_within):
            continue
        label, value = OF_ATTEMPTS.get(name, term_label(name)), pl.col(name)
        values = rows[name].drop_nulls().unique().sort()
        if values.dtype == pl.String and len(values) == 2 and name in modelled:
            label, value = f"{label}: share of “{values[1]}”", value == values[1]
        elif not (values.dtype.is_numeric() or values.dtype == pl.Boolean):
            continue
        samples = found.samples(rows, value)
        if any(sample.values for sample in samples.values()):
            panels[label] = samples
    if not panels:
        return
    reading = (
        f"Each person's rows in a {found.column} are averaged first, with no model's filter, so "
        "that a person counts once. The 95% t interval is of that one mean, and is absent where "
        "the values do not vary. Whether two intervals overlap is not a test of their difference."
    )
    yield Figure(
        "outcomes",
        f"Each outcome by {found.column}. A blue dot is a person, and the black one the mean. "
        + reading,
        outcome_plot(panels, results.stamp),
    )
    lines = [
        Line(
            [
                *map(Cell.of, (label, condition)),
                Cell.of(len(sample.values), whole),
                *(
                    Cell.of(number, decimal)
                    for number in (sample.mean, sample.std_dev, *(sample.interval or [None] * 2))
                ),
            ]
        )
        for label, samples in panels.items()
        for condition, sample in samples.items()
    ]
    header = ["Outcome", found.column.capitalize(), "Participants", "Mean", "Std. dev."]
    header += ["95% CI low", "95% CI high"]
    table = Table("outcomes", f"Each outcome, by {found.column}", header, lines, reading)
    yield Fold("The means, as a table", [table])
