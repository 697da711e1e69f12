"""`atwork export codes`, and importing its file again. All studies are synthetic."""

import csv
import io
import os
import tempfile
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from importing.builders import Study, zipped
from lxml import etree
from studies import CHECKOUT, FIXTURES, read_rows

from atwork.cli.export import command
from atwork.errors import AtworkError
from atwork.study.store import JOURNAL

SUBTASKS = [
    ("1", "", "Value <it> & go", ""),
    ("1.1", "1", "Rate", 'Say "why"\nand ]]> how'),
    ("1.10", "1", "Rate", ""),
    ("007", "1.10", "1.1", ""),
    ("7", "", "📈", ""),
]
CODEBOOK = [("rate", "Rate", "Not the subtask"), ("Rate", "Rate", ""), ('a "b": c', "</Code>", "")]
PARTS = [
    *(
        "rate",
        "rate",
        "9.4%",
        " ",
        " ",
        "\n",
        "\r\n",
        "\t",
        "\xa0",
        "📈",
        "𝒳",
        "---",
        "**",
        "\ufeff",
    ),
    *("<a b='&amp;'>", "]]>", '"', "\x01", "\x0c", "\x1c", "\uffff", "\u2028", "【1†source】"),
    *("\nYou said:\n", "\nChatGPT said:\n", "\nCopy\n", "\n\n=== Turn 2, response ===\n"),
]
CODED = "participant_id turn speaker code coder quote quote_start"
SAID = "participant_id turn speaker task text"
SEEDS = {
    "participants": "participant_id,excluded\nP1,no\nP2,Did not consent\n",
    "utterances": "participant_id,turn,speaker,text\n"
    "P1,1,user,Rate?\nP1,1,Assistant,📈 9% now and 9%  later\nP2,1,user,A secret\n",
    "subtasks": "subtask_id,parent_id,name\n2,,Valuation\n2.1,2,Discount rate\n",
    "codebook": "code,name\nnext,Asks on\n",
    "codes": "participant_id,turn,speaker,code,coder,quote,quote_start\n"
    "P1,1,assistant,2.1,Ann,9%,13\nP1,1,assistant,2,Ann,9% later,\nP1,1,user,next,,,\n"
    "P2,1,user,2,Bo,secret,\n",
}
TEXT = (
    '=== Transcript of "P1" ===\n\n=== Turn 1, prompt ===\nRate?\n\n'
    "=== Turn 1, response ===\n📈 9% now and 9%  later"
)


def export(study, *options, name="coded.qdpx"):
    path = study.raw / name
    arguments = ["codes", str(study.folder), str(path), *options]
    result = CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return path, result.output


def opened(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return etree.fromstring(members.pop("project.qde")), members


def codings(project, text, codec="utf-32-le"):
    """As another program would read them."""
    names = {one.get("guid"): one.get("name") for one in project.iter("{*}Code", "{*}User")}
    width, found = len("a".encode(codec)), set()
    for coding in project.iter("{*}Coding"):
        start, end = (int(coding.getparent().get(f"{at}Position")) for at in ("start", "end"))
        words = text.encode(codec)[width * start : width * end].decode(codec)
        found.add(
            (names[coding[0].get("targetGUID")], names.get(coding.get("creatingUser")), words)
        )
    return found


@pytest.fixture
def coded(study):
    for name, text in SEEDS.items():
        study.seed(name, text)
    return study


@st.composite
def studies(draw):
    """The rows of utterances and codes. A seed's reader takes CRLF for LF, and offsets follow."""
    utterances, codes = [], []
    ids = st.sampled_from(["1.1", "1.10", "007", "7", "P1_report.txt", "final", "<é&📈>"])
    spots = st.tuples(st.integers(0, 4), st.sampled_from(["user", "assistant"]))
    for who in draw(st.lists(ids, min_size=1, max_size=3, unique=True)):
        tasks = draw(st.lists(st.sampled_from(["", "memo", '=== "b"']), min_size=5, max_size=5))
        for turn, speaker in draw(st.lists(spots, min_size=1, max_size=5, unique=True)):
            raw = "".join(draw(st.lists(st.sampled_from(PARTS), max_size=8))) * 2
            utterances.append((who, str(turn), speaker, tasks[turn], raw if raw.strip() else ""))
            text = utterances[-1][-1].replace("\r\n", "\n")
            edges = [at for at, letter in enumerate(text) if not letter.isspace()]
            for _ in range(draw(st.integers(0, 3))):
                code = draw(st.sampled_from([row[0] for row in SUBTASKS + CODEBOOK]))
                coder, quote = draw(st.sampled_from(["", "Ann", "ann", "B & <Co>"])), ("", "")
                if edges and draw(st.integers(0, 3)):
                    first, last = sorted(draw(st.sampled_from(edges)) for _ in range(2))
                    quote = text[first : last + 1], str(first)
                codes.append((who, str(turn), speaker, code, coder, *quote))
    return utterances, codes


@settings(max_examples=60)
@given(studies(), st.sampled_from(["codepoints", "utf16"]))
def test_an_export_imports_back_to_the_same_codes(seeds, unit):
    utterances, codes = seeds
    tables = {
        "participants": ("participant_id cohort", sorted({(row[0], "") for row in utterances})),
        "subtasks": ("subtask_id parent_id name description", SUBTASKS),
        "codebook": ("code name description", CODEBOOK),
        "utterances": (SAID, utterances),
    } | ({"codes": (CODED, codes)} if codes else {})
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        study, empty = Study(Path(one)), Study(Path(other))
        for name, (columns, rows) in tables.items():
            text = io.StringIO()
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows([columns.split(), *rows])
            study.seed(name, text.getvalue())
        before, path = study.snapshot(), export(study, "--offsets", unit)[0]
        assert "Nothing new" in study.run("codes", path) and study.snapshot() == before
        empty.run("codes", path)
        for name, (columns, rows) in tables.items():
            expected = {tuple(cell.replace("\r\n", "\n") for cell in row) for row in rows}
            assert sorted(empty.rows(name, columns)) == sorted(expected)


@pytest.mark.parametrize(("unit", "codec"), [("codepoints", "utf-32-le"), ("utf16", "utf-16-le")])
def test_the_project_holds_the_tree_the_coders_and_their_words(coded, unit, codec):
    path, output = export(coded, "--offsets", unit)
    project, sources = opened(path)
    assert [text.decode() for text in sources.values()] == [TEXT]
    assert codings(project, TEXT, codec) == {
        ("2.1 Discount rate", "Ann", "9%"),
        ("2 Valuation", "Ann", "9%  later"),
        ("next Asks on", None, "=== Turn 1, prompt ===\nRate?"),
    }
    assert project.find(".//{*}Code/{*}Code").getparent().get("name") == "2 Valuation"
    assert [user.get("name") for user in project.iter("{*}User")] == ["Ann"]
    assert "holds participants' text" in output and "left out: 1" in output
    assert ("--offsets utf16" in output) == (unit == "codepoints")
    assert "Nothing new" in coded.run("codes", path)


@pytest.mark.parametrize("seeds", [SEEDS, ["participants", "utterances"], CHECKOUT / "seeds"])
def test_the_project_follows_the_schema(study, seeds, shared):
    for name in SEEDS:
        if isinstance(seeds, Path):
            study.seed(name, (seeds / f"{name}.csv").read_text("utf-8"))
        elif name in seeds:
            study.seed(name, SEEDS[name])
    project = opened(export(study)[0])[0]
    etree.XMLSchema(file=str(shared / "formats/samples/refi/Project.xsd")).assertValid(project)
    guids = project.xpath("//@guid")
    assert len(guids) == len(set(guids))


def test_the_worked_study_comes_back_with_nothing_new(study):
    for path in (FIXTURES / "worked").glob("*.csv"):
        study.seed(path.stem, path.read_text("utf-8"))
    path, output = export(study)
    assert f"codings: {len(read_rows(FIXTURES / 'worked' / 'codes.csv'))};" in output
    assert "Nothing new" in study.run("codes", path)


def coded_further(study):
    """As NVivo writes: CRLF and UTF-16 units, no names on selections, and one coding more."""
    project, sources = opened(export(study)[0])
    source, now = project.find(".//{*}TextSource"), TEXT.index("now")
    added = etree.SubElement(source, "PlainTextSelection")
    added.attrib.update({"startPosition": str(now), "endPosition": str(now + 3)})
    code = etree.SubElement(project.find(".//{*}Codes"), "Code", guid="new", name="Urgency")
    coding = etree.SubElement(added, "Coding", creatingUser="cy")
    etree.SubElement(coding, "CodeRef", targetGUID=code.get("guid"))
    for selection in source:
        for end in ("startPosition", "endPosition"):
            before = TEXT[: int(selection.get(end))].replace("\n", "\r\n")
            selection.attrib.update({end: str(len(before.encode("utf-16-le")) // 2), "name": ""})
    project.set("origin", "NVivo 12")
    source.set("name", "First interview")
    members = dict.fromkeys(sources, "\ufeff" + TEXT.replace("\n", "\r\n"))
    return study.file("further.qdpx", zipped(members | {"project.qde": etree.tostring(project)}))


def test_only_what_was_coded_elsewhere_is_added(coded):
    before = coded.rows("codes", CODED)
    coded.run("codes", coded_further(coded))
    added = ("P1", "1", "assistant", "Urgency", "cy", "now", "5")
    assert coded.rows("codes", CODED) == [*before, added]


def test_codings_follow_their_words_if_the_turns_have_moved(coded):
    path = export(coded)[0]
    moved = SEEDS["utterances"].replace("P1,1", "P1,2")
    coded.seed("utterances", moved + "P1,1,user,Hello\nP1,1,assistant,📈 9% now and 9%  or so\n")
    coded.seed("codes", CODED.replace(" ", ",") + "\n")
    coded.run("codes", path)
    assert sorted(coded.rows("codes", "turn code quote quote_start")) == [
        ("2", "2", "9%  later", "13"),
        ("2", "2.1", "9%", "13"),
        ("2", "next", "Rate?", "0"),
    ]


def test_an_id_that_has_since_gone_to_another_subtask_is_not_trusted(coded, refused):
    path = export(coded)[0]
    coded.seed("subtasks", SEEDS["subtasks"].replace("Discount rate", "Debt"))
    refused("'2.1 Discount rate' is like subtask 2.1 'Debt'", "codes", path)


def test_two_people_whose_ids_differ_in_case_are_not_merged(coded, refused):
    coded.seed("participants", "participant_id\nP1\np1\n")
    for name in ("utterances", "codes"):
        coded.seed(name, SEEDS[name].replace("P2", "p1"))
    path = export(coded)[0]
    assert "Nothing new" in coded.run("codes", path)
    for name in SEEDS:
        (coded.folder / "seeds" / f"{name}.csv").unlink()
    refused("add both ids", "codes", path)


@pytest.mark.parametrize(
    ("seed", "row", "message"),
    [
        ("codes", "P1,1,user,3,,,", "'3' on turn 1 of P1 is neither a subtask nor in the codebook"),
        ("codes", "P1,2,user,2,,,", "turn 2 of P1 has no utterance"),
        ("codes", "P1,1,user,2,,Debt,", "quote that is not in its utterance"),
        ("codes", "P1,1,user,2,A\x01,,", "control character"),
        ("utterances", "p2,1,user,A secret", "'p2' has utterances or codes, but is not in"),
        ("utterances", "P1,1,user,Again", "An utterance of P1 is repeated"),
        ("utterances", "P1,2,system,Hello", "unknown speaker"),
        ("subtasks", "3,4,Lost", "do not form a tree"),
        ("subtasks", "3,3,Loop", "do not form a tree"),
        ("codebook", "2,Twin", "blank or repeated"),
    ],
)
def test_a_faulty_seed_stops_the_export(coded, seed, row, message):
    coded.seed(seed, f"{SEEDS[seed]}{row}\n")
    with pytest.raises(AtworkError, match=message):
        export(coded)
    assert not any(coded.raw.iterdir())


def test_seeds_that_an_import_left_half_written_are_not_exported(coded):
    (coded.folder / JOURNAL).mkdir()
    with pytest.raises(AtworkError, match="cut short"):
        export(coded)


def test_a_file_is_replaced_only_on_request_and_only_whole(coded, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = coded.file("coded.qdpx", "mine")
    with pytest.raises(AtworkError, match="give --replace"):
        export(coded)
    with pytest.raises(AtworkError, match=r"must end in \.qdpx"):
        export(coded, "--replace", name="codes.csv")
    with monkeypatch.context() as patch, pytest.raises(AtworkError, match="No space left"):
        patch.setattr(os, "fsync", full_disk)
        export(coded, "--replace")
    assert list(coded.raw.iterdir()) == [path] and path.read_text() == "mine"
    assert zipfile.is_zipfile(export(coded, "--replace")[0])
