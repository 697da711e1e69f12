"""The study's regressions, in the order and under the names that the report gives them."""

import re
from dataclasses import dataclass

from atwork.report.blocks import file_names
from atwork.report.results import Results, Row, grouped
from atwork.report.wording import counted, factors

PAPER_MODEL = re.compile(r"table(3|4)|table(5|6|13)_m([1-9]\d?)")
# Fixed beforehand, so that the summary never picks a model for its p-values.
HEADLINES = {
    "table3": ["in_transcript"],
    "table4": ["composite_usage"],
    "table5_m1": ["composite_usage"],
    "table5_m3": ["avg_response_coherence", "median_diversity"],
    "table6_m4": ["avg_distance_to_frontier"],
}
# What follows these is another library's message, which may quote a cell or a path.
FOREIGN_REASON = re.compile(r"(The (?:filter|formula) cannot be applied):.*", re.DOTALL)


@dataclass(frozen=True)
class Fit:
    """`row` is from fct_model_fits; `table` and `number` are its place in the paper, if any."""

    row: Row
    terms: dict[str, Row]
    file_name: str
    table: int | None
    number: int | None

    @property
    def name(self) -> str:
        return self.row["model"]

    @property
    def label(self) -> str:
        if self.table is None:
            return self.name
        return f"Table {self.table}" + (f", model {self.number}" if self.number else "")

    @property
    def outcome(self) -> str:
        return self.row["formula"].split("~")[0].strip()

    @property
    def coefficients(self) -> list[str]:
        return [name for name, term in self.terms.items() if term["kind"] == "fixed"]

    @property
    def headlines(self) -> list[str]:
        """The coefficients that the summary reports: all of them for an analyst's own model."""
        chosen = self.coefficients if self.table is None else HEADLINES.get(self.name, [])
        return [term for term in chosen if term in self.terms]

    @property
    def sample(self) -> str:
        group = self.row["group_column"]
        noun = "participant" if group == "participant_id" else f"{group} group"
        groups = f" from {counted(self.row['n_groups'], noun)}" if group else ""
        return counted(self.row["n_obs"], "row") + groups

    def moderators(self, term: str) -> list[str]:
        """The other parts of the interactions that hold this term."""
        own = set(factors(term))
        wider = (factors(other) for other in self.coefficients if own < set(factors(other)))
        return list(dict.fromkeys(part for parts in wider for part in parts if part not in own))


def read_fits(results: Results) -> list[Fit]:
    """The paper's models in the paper's order, and then the analyst's."""
    rows = results.rows("from fct_model_fits")
    terms = grouped(results.rows("from fct_model_terms order by term_order"), "model")
    names = file_names([row["model"] for row in rows])
    fits = []
    for row in rows:
        if row["reason"] and not results.include_text:
            row["reason"] = FOREIGN_REASON.sub(r"\1; fct_model_fits says why.", row["reason"])
        place = PAPER_MODEL.fullmatch(row["model"])
        table = int(place[1] or place[2]) if place else None
        number = int(place[3]) if place and place[3] else None
        own = {term["term"]: term for term in terms[row["model"]]}
        fits.append(Fit(row, own, names[row["model"]], table, number))
    return sorted(fits, key=lambda fit: (not fit.table, fit.table, fit.number, fit.name))
