import json
import shutil

from studies import CHECKOUT, query, run


def test_all_sixteen_models_fit(example):
    statuses = [fit["status"] for fit in query(example, "from fct_model_fits")]
    assert len(statuses) == 16
    assert set(statuses) <= {"ok", "boundary"}


def test_usage_has_the_sign_of_the_true_effect(example):
    (term,) = query(
        example, "from fct_model_terms where model = 'table4' and term = 'composite_usage'"
    )
    assert term["ci_low"] > 0


def test_the_decomposition_has_the_papers_shape(example):
    shape = (
        "select count(*) a, count(*) filter (is_leaf) b, count(distinct phase_id) c "
        "from dim_subtasks"
    )
    assert query(example, shape) == [{"a": 116, "b": 96, "c": 6}]


def test_the_example_is_what_simulate_writes(tmp_path):
    assert run("atwork", "simulate", tmp_path / "study").returncode == 0
    for path in (CHECKOUT / "seeds").iterdir():
        assert (tmp_path / "study" / "seeds" / path.name).read_text() == path.read_text()
    again = run("atwork", "simulate", tmp_path / "study", "--seed", "2")
    assert (again.returncode, "is not empty" in again.stdout) == (1, True)


def test_the_docs_have_a_lineage_and_every_analysis_answers(example, tmp_path):
    folder = shutil.copytree(example, tmp_path / "copy")
    assert run("dbt", "docs", "generate", cwd=folder).returncode == 0
    manifest = json.loads((folder / "target" / "manifest.json").read_text("utf-8"))
    assert "seed.atwork.utterances" in manifest["parent_map"]["model.atwork.stg_utterances"]
    analyses = list((folder / "target" / "compiled" / "atwork" / "analyses").glob("*.sql"))
    assert len(analyses) == 10
    for path in analyses:
        assert query(folder, path.read_text()), path.name
