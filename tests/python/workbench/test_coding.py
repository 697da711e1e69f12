"""The coding page's server, as tabs use it."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from studies import read_rows, set_vars, write_seed

from atwork.cli.main import cli
from atwork.coding.material import read_material
from atwork.coding.passes import read_passes
from atwork.study import folders
from atwork.workbench.coding_page import CodingPage
from atwork.workbench.serving import secret_for
from atwork.workbench.transcripts import blind_sample


@pytest.fixture
def coder(folder, tab):
    class Coder(tab):
        def __init__(self, name):
            super().__init__(CodingPage(folder, name))

        def on(self, who, at, kind="code", **fields):
            work = self.get("work", who=who)
            whose = {"who": who, "key": work["marks"][at]["key"], "blind": work["blind"]}
            return whose | {"kind": kind, "on": True, "span": None} | fields

        def read_all(self, who):
            return self.decide(*(self.on(who, at, "read") for at in range(6)))

        def compare(self, who):
            return self.client.post("/secret/comparison", query_string={"who": who}).json

    return Coder


def rows(folder, seed, *columns):
    found = read_rows(folder / "seeds" / f"{seed}.csv")
    return [tuple(row[column] for column in columns) for row in found]


def people(ann):
    """The one who is coded blind, and one who is not."""
    first, second, *_ = ann.get("overview")["transcripts"]
    assert (first["blind"], second["blind"]) == (True, False)
    return first["who"], second["who"]


def test_a_code_is_saved_with_its_words_and_only_its_utterance_counts_as_read(folder, coder):
    ann = coder("Ann")
    blind, other = people(ann)
    repeated = ann.on(blind, 3, code="1.10", span=[37, 57])
    assert ann.decide(repeated, repeated, ann.on(other, 0, code="1.1")) == []
    assert rows(folder, "codes", "turn", "speaker", "code", "quote", "quote_start", "blind") == [
        ("2", "assistant", "1.10", "The **rate** is 9%.", "38", "true"),
        ("1", "user", "1.1", "", "", "false"),
    ]
    assert rows(folder, "coverage", "first_turn", "last_turn", "speaker", "blind") == [
        ("2", "2", "assistant", "true"),
        ("1", "1", "user", "false"),
    ]
    again = coder(" ANN ")
    assert again.page.coder == "Ann"
    assert again.get("work", who=blind)["marks"][3]["codes"] == [{"code": "1.10", "span": [38, 57]}]


def test_random_work_reads_back_as_it_was_done(folder, coder):
    ann, rng, read, coded = coder("Ann"), random.Random(3), set(), set()
    material = read_material(folder)
    for _ in range(60):
        at, code, on = rng.randrange(6), rng.choice(["1.1", "1.10", None]), rng.random() < 0.5
        refusals = ann.decide(ann.on("A", at, "code" if code else "read", code=code, on=on))
        is_refused = not code and not on and any(cell[0] == at for cell in coded)
        assert bool(refusals) == is_refused
        coded = coded | {(at, code)} if on and code else coded - {(at, code)}
        read = read | {at} if on else read if code or is_refused else read - {at}
        (found,) = read_passes(folder, material, "any")
        assert set((~found.is_open).nonzero()[0]) == read
        cells = zip(*found.by_utterance.nonzero(), strict=True)
        assert {(number, material.codes[column].code) for number, column in cells} == coded


def test_imported_codes_stay_read_and_keep_their_own_columns(folder, coder):
    write_seed(
        folder, "codes", "participant_id;turn;speaker;code;coder;memo\nA;1;User;1.1;Ann;odd\n"
    )
    ann = coder("Ann")
    assert ann.decide(ann.on("A", 5, code="1.10")) == []
    assert rows(folder, "coverage", "first_turn", "last_turn", "blind") == [("1", "3", "false")]
    assert "A;1;User;1.1;Ann;odd" in (folder / "seeds" / "codes.csv").read_text()


def test_a_transcript_read_only_for_inductive_codes_still_awaits_its_subtasks(folder, coder):
    write_seed(folder, "codebook", "code,name\nN,Next\n")
    given = "".join(f"{who},1,user,N,Ina\n" for who in "ABCDE")
    write_seed(folder, "codes", f"participant_id,turn,speaker,code,coder\n{given}")
    for name, n_due in (("Ann", 5), ("Ina", 0)):
        assert sum(row["due"] for row in coder(name).get("overview")["transcripts"]) == n_due
        assert coder(name).get("work", who="A")["finished"] == [5 - n_due, 5]


def test_a_blind_transcript_shows_no_suggestion_and_nothing_of_another_coder(
    folder, coder, stand_ins
):
    set_vars(folder, stand_ins)
    ann, bo = coder("Ann"), coder("Bo")
    blind, other = people(ann)
    bo.decide(bo.on(blind, 0, code="1.10"), bo.on(other, 0, code="1.10"))
    ann.page.learner.learn()
    for mark in ann.get("work", who=blind)["marks"]:
        assert (mark["read"], mark["codes"], mark["suggestions"]) == (False, [], [])
    assert ann.get("work", who=other)["marks"][0]["codes"] == []

    def chance(at):
        suggestions = ann.get("work", who=other)["marks"][at]["suggestions"]
        return next(one["probability"] for one in suggestions if one["code"] == "1.1")

    before = chance(5)
    ann.decide(*(ann.on(who, at, code="1.1") for who in (blind, other) for at in (1, 3)))
    ann.page.learner.learn()
    assert chance(5) > before
    assert chance(3) is not None  # its first code has not taken its suggestions away

    write_seed(
        folder,
        "suggestions",
        "participant_id,turn,speaker,code,probability,chosen,quote,quote_start,model\n"
        f"{other},3,assistant,1.1,0.123,true,The,2,small + chat\n"
        f"{other},3,assistant,1,0.9,true,since changed,2,small + chat\n"
        f"{blind},3,assistant,1.1,0.9,true,The,2,small + chat\n",
    )
    ann.page.learner.learn()
    assert [ann.get("work", who=who)["marks"][5]["suggestions"] for who in (other, blind)] == [
        [{"code": "1.1", "probability": 0.12, "chosen": True, "span": [2, 5]}],
        [],
    ]


def test_work_is_blind_only_if_the_page_was_and_goes_on_as_it_began(folder, coder):
    ann = coder("Ann")
    blind, other = people(ann)
    seen_with_suggestions = ann.on(other, 0, code="1.1")
    ann.decide(ann.on(blind, 0, code="1.1"))
    set_vars(folder, {"blind_share": 1})
    assert not coder("Ann").get("work", who=other)["blind"]
    assert coder("Bo").get("work", who=other)["blind"]
    ann.decide(seen_with_suggestions)
    ann.decide(ann.on(other, 1, code="1.1", blind=True))
    set_vars(folder, {"blind_share": 0})
    ann.decide(ann.on(blind, 1, code="1.1"))
    assert rows(folder, "codes", "blind") == [("true",), ("false",), ("false",), ("true",)]


@given(st.sets(st.text(max_size=4), min_size=1, max_size=60), st.text(max_size=4))
def test_the_sample_is_a_fifth_and_a_newcomer_moves_at_most_one_out(ids, newcomer):
    sample = blind_sample(ids, 0.2)
    assert len(sample) == (len(ids) + 4) // 5
    assert sample == blind_sample(sorted(ids), 0.5)[: len(sample)]
    assert len(set(sample) - set(blind_sample(ids | {newcomer}, 0.2))) <= 1


def test_an_inductive_code_is_added_and_taken_back_unless_it_is_in_use(folder, coder):
    ann, new = coder("Ann"), {"kind": "define", "on": True, "code": "=Hedges, a lot"}
    assert (
        ann.decide(new | {"description": "Says\xa0maybe"}, new, ann.on("A", 0, code=new["code"]))
        == []
    )
    assert rows(folder, "codebook", "code", "description") == [(new["code"], "Says maybe")]
    assert "in use" in ann.decide(new | {"on": False})[0]
    assert "already has" in ann.decide(new | {"code": "debt"})[0]
    assert ann.decide(ann.on("A", 0, code=new["code"], on=False), new | {"on": False}) == []
    assert rows(folder, "codebook", "code") == []


def test_a_refused_decision_costs_no_other(folder, coder):
    ann = coder("Ann")
    faulty = [
        {"code": "9"},
        {"span": [5, 500]},
        {"span": [-3, 2]},
        {"span": [8, 9]},
        {"who": "Out"},
        {"kind": "define", "code": "a\0"},
        {"kind": "define", "code": " "},
    ]
    decisions = [ann.on("A", 0, code="1.1") | fault for fault in faulty]
    assert len(ann.decide(*decisions, ann.on("A", 1, code="1.1"))) == len(faulty)
    assert (
        rows(folder, "codes", "speaker") == rows(folder, "coverage", "speaker") == [("assistant",)]
    )


def test_disagreements_wait_for_blind_work_and_leave_each_coders_codes(folder, coder):
    ann, bo = coder("Ann"), coder("Bo")
    blind, other = people(ann)
    ann.decide(ann.on(blind, 0, code="1.1"), ann.on(blind, 1, code="1.10", span=[22, 37]))
    bo.decide(bo.on(blind, 0, code="1.1"), bo.on(blind, 1, code="1.1"))
    ann.read_all(blind)
    assert ann.get("disputes")["transcripts"] == [{"who": blind, "waiting": ["Bo"], "absent": []}]
    assert "Bo must first finish" in ann.compare(blind)["error"]
    bo.read_all(blind)
    cy = coder("Cy")
    cy.decide(cy.on(other, 0, code="1"))
    assert ann.get("disputes")["transcripts"] == [{"who": blind, "waiting": [], "absent": ["Cy"]}]
    rate, debt = ann.compare(blind)["disputes"]
    assert debt["coders"] == [
        {"coder": "Ann", "codes": [{"code": "1.10", "span": [22, 37]}]},
        {"coder": "Bo", "codes": [{"code": "1.1", "span": None}]},
    ]
    for at in (1, 5):
        assert "compared" in bo.decide(bo.on(blind, at, code="1.10"))[0]
    assert not cy.get("work", who=blind)["blind"]

    codes = rows(folder, "codes", "code", "coder")
    ann.decide(ann.on(blind, 1, "settle", code=rate["code"], applies=False))
    assert ann.get("disputes")["transcripts"] == [{"who": blind, "size": 2, "open": 1}]
    ann.decide(ann.on(blind, 1, "settle", code=debt["code"], applies=True))
    assert rows(folder, "codes", "code", "coder") == codes
    for rule, counts in (("any", [1, 1, 1]), ("majority", [1, 1, 1]), ("Bo", [0, 2, 0])):
        (found,) = read_passes(folder, read_material(folder), rule)
        assert found.by_utterance.sum(0).tolist() == counts


def test_tabs_and_coders_at_once_lose_nothing(folder, coder):
    tabs = [coder(name) for name in ("Ann", "Ann", "Bo")]

    def work(number):
        decisions = [tabs[number].on("A", at, code=["1", "1.1", "1.10"][number]) for at in range(6)]
        for decision in decisions:
            while tabs[number].post(decision).status_code == 503:
                pass

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(work, range(3)))
    assert len(set(rows(folder, "codes", "turn", "speaker", "code"))) == 18
    assert sorted(rows(folder, "coverage", "coder", "first_turn", "last_turn")) == [
        ("Ann", "1", "3"),
        ("Bo", "1", "3"),
    ]


def test_a_decision_waits_for_a_build_and_follows_an_import(folder, coder, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "LOCK_WAIT_SECONDS", 0)
    ann = coder("Ann")

    def imported(*prompts):
        path = tmp_path / "A.txt"
        path.write_text("".join(f"User:\n{one}\nAssistant:\nOn {one}\n" for one in prompts))
        arguments = ["import", "transcripts", str(path), "--study", str(folder), "--replace"]
        CliRunner().invoke(cli, arguments, catch_exceptions=False)

    imported("rates", "debt", "typo")
    ann.decide(ann.on("A", 0, code="1.1"))
    write_seed(
        folder, "settlements", "participant_id,turn,speaker,code,applies\nA,1,user,1.1,yes\n"
    )
    on_debt, on_typo = ann.on("A", 2, code="1.10"), ann.on("A", 4, code="1")
    with folders.exclusive(folder):
        assert ann.post(on_debt).status_code == 503
    imported("hello", "rates", "debt")
    (refusal,) = ann.decide(on_debt, on_typo)
    assert "An import has changed" in refusal
    assert rows(folder, "codes", "turn", "code") == [("2", "1.1"), ("3", "1.10")]
    assert rows(folder, "coverage", "first_turn", "last_turn", "speaker") == [("2", "3", "user")]
    assert rows(folder, "settlements", "turn") == [("2",)]


def test_a_broken_seed_is_named_and_never_overwritten(folder, coder):
    ann = coder("Ann")
    decision, broken = ann.on("A", 0, code="1.1"), 'participant_id,turn,speaker,code\nA,1,user,"1\n'
    write_seed(folder, "codes", broken)
    answer = ann.post(decision)
    assert (answer.status_code, "codes.csv, row 2" in answer.json["error"]) == (503, True)
    assert (folder / "seeds" / "codes.csv").read_text() == broken


def test_other_pages_and_other_users_are_refused(folder, coder):
    ann = coder("Ann")
    decision = ann.on("A", 0, code="1.1")
    for origin in ("http://other.invalid", "http://localhost:1", "null"):
        assert ann.post(decision, headers={"Origin": origin}).status_code == 403
    assert ann.post(decision, headers={"Host": "rebound.invalid"}).status_code == 400
    assert (
        ann.client.post("/secret/decisions", data="[]", content_type="text/plain").status_code
        == 415
    )
    assert {ann.client.get(path).status_code for path in ("/", "/guess/overview")} == {404}
    assert rows(folder, "codes", "code") == []
    assert "default-src 'none'" in ann.client.get("/secret/").headers["Content-Security-Policy"]
    secrets = [secret_for(folder, "code", name) for name in ("Ann", "Ann", "Bo")]
    assert secrets[0] == secrets[1] != secrets[2]
