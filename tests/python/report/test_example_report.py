import math
import shutil

import pytest
from bs4 import BeautifulSoup
from studies import query, read_rows, run, succeeded


@pytest.fixture(scope="module")
def report(example, tmp_path_factory):
    folder = shutil.copytree(example, tmp_path_factory.mktemp("reported") / "study")
    succeeded(run("atwork", "report", folder))
    return folder / "report"


@pytest.fixture(scope="module")
def page(report):
    return BeautifulSoup((report / "index.html").read_bytes(), "html.parser")


def test_the_headline_is_the_fitted_odds_ratio(example, page):
    (term,) = query(example, "from fct_findings where model = 'within_table4'")
    ratio, low, high = (math.exp(term[key]) for key in ("estimate", "ci_low", "ci_high"))
    finding = page.select(".finding")[1].text
    assert "use of the model's content was associated with higher output quality" in finding
    assert f"Odds ratio {ratio:.2f} (95% CI {low:.2f} to {high:.2f}" in finding


def test_exported_tables_hold_the_unrounded_estimates(example, report):
    rows = {row["Parameter"]: row for row in read_rows(report / "tables" / "table5.csv")}
    for term in query(
        example, "from fct_model_terms where model like 'table5%' and term = 'composite_usage'"
    ):
        column = f"Model {term['model'][-1]}"
        assert float(rows["Composite usage"][column]) == term["estimate"]
        assert float(rows["Composite usage, standard error"][column]) == term["std_error"]


def test_every_table_and_figure_is_exported_and_called_synthetic(page, report):
    tables = {table["id"].removeprefix("table-") for table in page.select("table")}
    figures = {figure["id"].removeprefix("figure-") for figure in page.select("figure[id]")}
    assert {f"table{number}" for number in (3, 4, 5, 6, 10, 11, 12, 13)} <= tables
    assert {"coefficients", "decomposition_usage", "timeline-S018", "graph-S018"} <= figures
    files = [f"tables/{name}.{kind}" for name in tables for kind in ("csv", "tex")]
    for name in (*files, *(f"figures/{name}.svg" for name in figures), "methods.txt"):
        assert "synthetic" in (report / name).read_text("utf-8").lower(), name


def test_the_methods_name_what_was_really_used(example, report):
    methods = (report / "methods.txt").read_text("utf-8")
    assert "at a scoring effort of 0.05" in methods
    assert [model["revision"] in methods for model in query(example, "from fct_models")] == [
        True,
        True,
    ]


def test_the_summary_says_where_the_papers_model_disagrees(example, page):
    findings = query(example, "from fct_findings order by finding_order")
    said = ["disagrees" in claim.text for claim in page.select(".finding")[: len(findings)]]
    assert said == [not finding["paper_agrees"] for finding in findings]
