"""`atwork suggest` on small studies. The stand-in embedder knows nothing, so words must tell."""

import random
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from click.testing import CliRunner
from studies import (
    make_study,
    query,
    read_rows,
    run,
    set_vars,
    succeeded,
    write_seed,
)

from atwork.cli.main import cli
from atwork.coding import ridge
from atwork.coding.material import read_material
from atwork.coding.passes import passes, read_codings, read_coverage, read_settlements
from atwork.errors import AtworkError
from atwork.language.session import Session
from atwork.study import folders
from atwork.study.cache import Cache

# No name shares a word with its sentence, so only coding can link the two.
TOPICS = {
    "1.1": ("Finance", "The loan carries heavy interest."),
    "1.10": ("Market", "Rivals keep undercutting us!"),
    "2": ("People", "Should we hire two engineers?"),
    "3": ("Law", 'The patent, "EP 12", expires soon.'),
    "4": ("Place", "Our warehouse roof leaks."),
    "5": ("Timing", "Launch happens after Easter."),
}
PLACE = ("participant_id", "turn", "speaker")


def place(row):
    return tuple(str(row[column]) for column in PLACE)


def dialogue(people):
    """Each prompt is on one topic, and each response on two."""
    rng, utterances, codes = random.Random(1), [], []
    for person in people:
        for turn in range(1, 7):
            for speaker, count in (("user", 1), ("assistant", 2)):
                at = dict(zip(PLACE, (person, turn, speaker), strict=True))
                said = {code: TOPICS[code][1] for code in rng.sample(list(TOPICS), count)}
                utterances.append(at | {"text": "Well 😀.\n\n" + "  ".join(said.values())})
                codes += [at | {"code": code, "quote": quote} for code, quote in said.items()]
    return utterances, codes


UTTERANCES, TRUTH = dialogue("ABCDE")


@pytest.fixture
def study(tmp_path, stand_ins):
    """A, B and C are coded, D is not, and E is excluded."""
    return make_study(
        tmp_path / "study",
        stand_ins | {"cache_dir": "cache"},
        base=None,
        participants="participant_id,excluded\nA,\nB,no\nC,\nD,\nE,left early\n",
        subtasks=[{"subtask_id": c, "parent_id": "", "name": n} for c, (n, _) in TOPICS.items()],
        utterances=UTTERANCES,
        codes=[row for row in TRUTH if row["participant_id"] in "ABC"],
    )


def atwork(*arguments):
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def suggested(study):
    atwork("suggest", study)
    return read_rows(study / folders.SUGGESTIONS)


def test_it_learns_the_codes_and_quotes_their_sentences(study):
    rows = suggested(study)
    assert list(rows[0]) == [
        *PLACE, "code", "probability", "chosen", "quote", "quote_start", "model"
    ]  # fmt: skip
    texts = {place(row): row["text"] for row in UTTERANCES if row["participant_id"] == "D"}
    assert Counter(map(place, rows)) == dict.fromkeys(texts, 5)
    assert {(place(row), row["code"], row["quote"]) for row in rows if row["chosen"] == "true"} == {
        (place(row), row["code"], row["quote"]) for row in TRUTH if row["participant_id"] == "D"
    }
    for row in rows:
        assert texts[place(row)].startswith(row["quote"], int(row["quote_start"]))
        assert (float(row["probability"]) > 0.5) == (row["chosen"] == "true")
        assert row["model"] == "embedding_model"


@pytest.mark.parametrize("coded", ["ABC", "ABCD"])
@pytest.mark.parametrize(("most_examples", "rounding"), [(3000, 0), (30, 1.1e-4)])
def test_a_blind_coded_persons_own_codes_do_not_move_their_suggestions(
    study, monkeypatch, coded, most_examples, rounding
):
    def suggested_with(change):
        codes = [row | {"blind": True} for row in TRUTH if row["participant_id"] in coded]
        write_seed(
            study, "codes", [row | change if row["participant_id"] == "A" else row for row in codes]
        )
        return [row | {"probability": float(row["probability"])} for row in suggested(study)]

    monkeypatch.setattr(ridge, "MOST_EXAMPLES", most_examples)
    first, second = suggested_with({}), suggested_with({"code": "2"})
    assert {row["participant_id"] for row in first[:60]} == {"A"} and first[60:] != second[60:]
    assert second[:60] == [pytest.approx(row, abs=rounding) for row in first[:60]]


def test_names_alone_give_a_rough_shortlist(study):
    write_seed(study, "codes", None)
    write_seed(study, "subtasks", None)
    write_seed(study, "codebook", "code,name,description\nL,Loans,Interest\nR,Roof leaks,\n")
    assert "rough, as they rest only on names" in atwork("suggest", study)
    rows = read_rows(study / folders.SUGGESTIONS)
    assert len(rows) == 2 * 48
    assert sum(float(row["probability"]) for row in rows) == pytest.approx(9.6, abs=0.01)
    assert {(row["code"], row["quote"]) for row in rows if row["chosen"] == "true"} <= {
        ("L", TOPICS["1.1"][1]),
        ("R", TOPICS["4"][1]),
    }


def test_an_utterance_that_was_read_and_left_bare_teaches_no(study):
    codes = read_rows(study / "seeds/codes.csv")
    write_seed(study, "codes", [row for row in codes if row["speaker"] == "assistant"])
    rows = suggested(study)
    assert {row["participant_id"] for row in rows} == {"D"}
    assert Counter(row["speaker"] for row in rows if row["chosen"] == "true") == {"assistant": 12}


def test_row_order_excluded_people_and_the_cache_change_nothing(study, monkeypatch):
    first = suggested(study)
    misleading = [row | {"code": "2"} for row in TRUTH if row["participant_id"] == "E"]
    write_seed(study, "codes", [*read_rows(study / "seeds/codes.csv"), *misleading])
    for name in ("participants", "utterances", "subtasks", "codes"):
        write_seed(study, name, read_rows(study / f"seeds/{name}.csv")[::-1])
    shutil.rmtree(study / "cache")
    assert suggested(study) == first
    monkeypatch.delattr(Session, "embed")
    assert suggested(study) == first


def test_a_cached_run_does_not_import_torch(study):
    atwork("suggest", study)
    script = (
        "import sys, pathlib; from atwork.coding.run import suggest_study;"
        "suggest_study(pathlib.Path(sys.argv[1])); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, study], check=False).returncode == 0


@pytest.mark.parametrize("text", ["", "7", "a"])
def test_the_smallest_study(study, text):
    write_seed(study, "subtasks", "subtask_id,parent_id,name\nx,,\n")
    write_seed(study, "utterances", [row | {"text": text} for row in UTTERANCES[:2]])
    write_seed(study, "codes", "participant_id,turn,speaker,code\n")
    assert [(row["quote"], row["chosen"]) for row in suggested(study)] == [(text, "false")] * 2


def test_a_finished_study_has_no_suggestions_left(study):
    assert suggested(study)
    write_seed(study, "codes", TRUTH)
    assert suggested(study) == []


@pytest.mark.parametrize(
    ("seed", "rows", "message"),
    [
        ("subtasks", None, "no codes to suggest"),
        ("utterances", "participant_id,turn,speaker,text\n", "no utterances"),
        ("utterances", UTTERANCES[:1] * 2, "row 3: An earlier row"),
        ("utterances", [UTTERANCES[0] | {"turn": "one"}], "row 2: Its turn"),
        ("utterances", [UTTERANCES[0] | {"participant_id": "Z"}], "not in participants"),
        ("codebook", "code,name\n2,Again\n", "another subtask or code"),
        ("codes", [TRUTH[0] | {"code": "9"}], "neither a subtask"),
        ("codes", [TRUTH[0] | {"turn": 9}], "No utterance"),
        ("codes", [TRUTH[0] | {"quote": "Never said"}], "not in the utterance"),
        ("coverage", "coder,participant_id,last_turn\n(unnamed),A,1\n", "outside their rows"),
        ("suggestions", "participant_id,idea\nA,Shorter tasks\n", "other columns"),
    ],
)
def test_faulty_input_is_named_and_nothing_is_written(study, seed, rows, message):
    write_seed(study, seed, rows)
    before = {path: path.read_bytes() for path in (study / "seeds").iterdir()}
    with pytest.raises(AtworkError, match=message):
        atwork("suggest", study)
    assert {path: path.read_bytes() for path in (study / "seeds").iterdir()} == before


def test_withdrawal_erases_rows_and_vectors_but_no_code_that_was_only_suggested(study):
    at = {"participant_id": "D", "turn": 7, "speaker": "user"}
    own = "purple herons never audit ledgers"
    write_seed(study, "utterances", [*UTTERANCES, at | {"text": f"So {own}. Our roof leaks."}])
    write_seed(study, "codebook", f"code,name\n{own},Herons\nroof leaks,Roof leaks\n")
    before = suggested(study)
    cache = Cache(study / "cache", "D")
    assert cache.knows_participant() and b"herons" not in cache.path.read_bytes()
    atwork("withdraw", "D", "--study", study, "--yes")
    assert not cache.knows_participant()
    assert [row["code"] for row in read_rows(study / "seeds/codebook.csv")] == ["roof leaks"]
    kept = [row for row in before if row["participant_id"] != "D" and row["code"] != own]
    assert kept and read_rows(study / folders.SUGGESTIONS) == kept


def test_a_build_reads_the_coding_alike_and_survives_damaged_suggestions(study):
    """Ann reads subtasks, by task. Bo reads both kinds, by coverage. Cy gives inductive codes."""
    tasks = [row | {"task": "memo" if row["turn"] < 4 else "plan"} for row in UTTERANCES]
    write_seed(study, "utterances", tasks)
    write_seed(study, "codebook", "code,name\nN,Next\n")
    write_seed(
        study,
        "coverage",
        "coder,participant_id,first_turn,last_turn,speaker,blind\n"
        "Bo,A,2,5,,true\nBo,D,,1,,Yes\nBo,C,1,2,Assistant,\nBo,C,3,3,,true\n",
    )
    write_seed(
        study,
        "settlements",
        "participant_id,turn,speaker,code,applies\nA,3,user,4,TRUE\nB,4,user,5,no\nA,1,user,2,\n",
    )
    write_seed(
        study,
        "codes",
        "participant_id,turn,speaker,code,coder\nA,1,user,2,Ann\nA,2,user,3,Ann\nA,2,user,3,Bo\n"
        "A,3,user,4,Bo\nA,5,user,N,Bo\nB,1,user,N,Cy\nB,4,user,5,Ann\nE,1,user,2,Di\n",
    )
    set_vars(study, {"coder_rule": "majority"})
    assert suggested(study)
    with (study / folders.SUGGESTIONS).open("ab") as file:
        file.write(b'Gone,1,user,9,0.5,true,"left open, and not UTF-8: \xe9\n')
    (study / ".dbtignore").unlink()  # as in a study of an earlier release
    succeeded(run("atwork", "build", study, "--select", "+int_codes", "resource_type:seed"))
    assert query(study, "from dq_problems where rule = 'stale_suggestions'")
    assert not query(study, "from duckdb_tables() where table_name = 'suggestions'")

    material = read_material(study)
    places = [place(said.place._asdict()) for said in material.utterances]
    decided = read_codings(study, material), read_coverage(study, material)
    both = passes(material, *decided, "majority", read_settlements(study, material))
    assert {place(row) for row in query(study, "from int_codes where is_subtask")} >= {
        place({"participant_id": "A", "turn": 3, "speaker": "user"})
    }
    for coded, kind in zip(both, ("", "not"), strict=True):
        blind = query(study, f"from int_readings where {kind} is_subtask and is_blind")
        assert {row["participant_id"] for row in blind} == {"D"}
        assert {places[number] for number in coded.is_blind.nonzero()[0]} == set(map(place, blind))
        which = f"where {kind} is_subtask and participant_id != 'E'"
        assert {places[number] for number in (~coded.is_open).nonzero()[0]} == set(
            map(place, query(study, f"from int_readings {which}"))
        )
        attempts = [(said.place.participant_id, said.task) for said in material.utterances]
        unfinished = {attempts[number] for number in coded.is_open.nonzero()[0]}
        assert {
            (places[number], material.codes[coded.codes[column]].code)
            for number, column in zip(*coded.by_utterance.nonzero(), strict=True)
            if attempts[number] not in unfinished
        } == {(place(row), row["code"]) for row in query(study, f"from int_codes {which}")}
