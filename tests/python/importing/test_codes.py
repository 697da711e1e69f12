import pytest
from hypothesis import given
from hypothesis import strategies as st
from importing.builders import case, chatgpt, pasted, qdpx, select, workbook

from atwork.importing.codes import offsets
from atwork.importing.codes.locate import Transcript
from atwork.importing.codes.refi import Selection, Source

SUBTASKS = "subtask_id,parent_id,name\n2,,Valuation\n2.1,2,Discount rate\n2.2,2,Terminal value\n"
CODED = "turn speaker code coder quote quote_start"
HEADER = ["ID", "Document", "Quotation Content", "Codes", "Reference"]
CHAT = pasted("Rate?", "Use 9% now, and 9% later.", "Value?", "About 4,189.")


def project(study, *selections, text=CHAT):
    found = [select(text, *selection) for selection in selections]
    return study.file("project.qdpx", qdpx({"P1.docx": (text, found)}))


@pytest.mark.parametrize("name", ["07a", "07b"])
def test_each_coding_has_its_words_and_its_coder(study, name):
    study.seed("subtasks", SUBTASKS)
    study.run("codes", case(name))
    assert study.rows("codes", CODED) == [
        ("1", "assistant", "2.1", "Coder A", "discount rate of 9.4%", "8"),
        ("1", "assistant", "2.1", "Coder B", "discount rate of 9.4%", "8"),
        ("1", "assistant", "2.2", "Coder B", "terminal value of 4,189", "39"),
    ]
    assert study.rows("utterances", "participant_id text")[0] == (
        "P01",
        "Value the kiln maker 📈📈",
    )
    assert "Nothing new" in study.run("codes", case(name))


def test_a_pdf_quotation_counts_once(study):
    assert "PDF rectangles" in study.run("codes", case("07c"))
    assert study.rows("codes", "code coder quote") == [
        ("Discount rate", "Coder A", "discount rate of 9.4%")
    ]


@given(
    st.lists(st.sampled_from(["rate", "valuation", "📈", "9.4%", "\r\n"]), min_size=8, max_size=30),
    st.sampled_from(["utf-16-le", "utf-32-le"]),
    st.booleans(),
    st.booleans(),
)
def test_named_selections_are_found_however_they_were_counted(words, codec, crlf2, bom):
    def count(text):
        text = "\ufeff" * bom + (text if crlf2 else text.replace("\r\n", "\n"))
        return len(text.encode(codec)) // len("a".encode(codec))

    raw, selections = "", []
    for number, word in enumerate(words):
        raw += f"{word} "
        quote = f"<{number}> of many"
        selections.append(Selection(count(raw), count(raw + quote), quote, []))
        raw += f"{quote} "
    (reading,) = offsets.read([Source("s", f"\ufeff{raw}", False, selections)], "", None)
    assert [reading.text[a:b] for a, b in reading.spans] == [one.name for one in selections]


def test_word_boundaries_outweigh_the_writers_habit(study):
    text = pasted("📈📈 Which?", "Discounting matters greatly because terminal values dominate")
    quotes = ["matters greatly", "because", "terminal values"]
    found = [select(text, quote, "x") for quote in quotes]
    path = study.file("p.qdpx", qdpx({"P1": (text, found)}, origin="NVivo"))
    study.run("codes", path)
    assert study.rows("codes", "quote") == quotes
    study.run("codes", path, "--offsets", "utf16", "--replace")
    assert study.rows("codes", "quote")[0] == "g matters great"


def test_a_selection_past_the_last_line_does_not_shift_the_others(study):
    text = "\ufeff" + pasted("Rate?", "Use (9.4%), so.").rstrip()
    found = [(30, 46, "x", "A"), (35, 39, "y", "A")]
    study.run("codes", study.file("p.qdpx", qdpx({"P1": (text, found)})))
    assert study.rows("codes", "quote") == ["Use (9.4%), so.", "9.4%"]


def test_a_selection_across_a_label_codes_both_utterances(study):
    study.run("codes", project(study, ("Value?\nChatGPT said:\nAbout", "x"), ("9%", "y")))
    assert study.rows("codes", CODED) == [
        ("1", "assistant", "y", "A", "9%", "16"),
        ("2", "user", "x", "A", "Value?", "0"),
        ("2", "assistant", "x", "A", "About", "0"),
    ]


def test_codes_on_the_drawn_page_land_on_the_exports_markdown(study):
    export = chatgpt("Rate?", "1. Use **9%** now\n2. Then [9%](https://example.invalid) later")
    study.run("transcripts", study.file("P1.json", [export]))
    text = pasted("Rate?", "Use 9% now\nThen 9% later")
    study.run("codes", project(study, ("Use 9% now", "x"), ("9%", "y"), text=text))
    assert study.rows("codes", "quote quote_start") == [("Use **9%** now", "3"), ("9%", "27")]


def test_codes_of_another_transcript_are_refused(study, refused):
    study.run(
        "transcripts", study.file("P1.txt", pasted("Rate?", "No idea.", "Value?", "About 4,189."))
    )
    path = project(study, ("9% later", "x"), ("4,189", "x"))
    refused('(?s)--skip-unplaced.*"9% later" is not in', "codes", path)
    assert "9% later" in study.run("codes", path, "--skip-unplaced")
    assert study.rows("codes", "quote") == ["4,189"]


def test_a_near_miss_is_not_taken_for_an_inductive_code(study, refused):
    study.seed("subtasks", SUBTASKS)
    path = project(
        study, ("9%", "Discount rates"), ("About", "2.2 terminal value"), ("Use", "Tone")
    )
    refused("'Discount rates' is like subtask 2.1", "codes", path)
    study.run("codes", path, "--map", "Discount rates=2.1")
    assert study.rows("codes", "code") == ["Tone", "2.1", "2.2"]
    assert study.rows("codebook", "code") == ["Tone"]


def test_a_later_export_replaces_only_its_own_coder(study, refused):
    study.run("codes", project(study, ("9%", "x", "A"), ("About", "x", "B")))
    later = project(study, ("later", "x", "A"))
    refused("--replace", "codes", later)
    study.run("codes", later, "--replace")
    assert study.rows("codes", "coder quote") == [("B", "About"), ("A", "later")]


def test_a_coder_of_one_sitting_has_not_read_the_other(study):
    second = pasted("Debt?", "None.")
    sources = {
        "P1 first": (CHAT, [select(CHAT, "9%", "x", "A")]),
        "P1 second": (second, [select(second, "None", "x", "B")]),
    }
    study.seed("participants", "participant_id\nP1\n")
    study.run("codes", study.file("p.qdpx", qdpx(sources)))
    assert study.rows("coverage", "coder first_turn last_turn") == [
        ("A", "1", "2"),
        ("B", "3", "3"),
    ]
    assert "Nothing new" in study.run("codes", study.raw)


def test_a_quotation_sheet_uses_its_paragraph_numbers(study, refused):
    refused("P01 has no transcript", "codes", case("08"))
    study.run("transcripts", case("05"), "--participant", "P01")
    assert "(1:2)" in study.run("codes", case("08"))
    assert study.rows("codes", "turn speaker code quote") == [
        ("1", "assistant", "Profit, prior year", "1,250"),
        ("3", "assistant", "Profit, prior year", "That was last year's profit."),
        ("3", "assistant", "QI", "That was last year's profit."),
    ]
    study.run("codes", case("08"), "--coder", "Ann")
    assert study.rows("codes", "coder") == ["Ann"] * 3


def test_without_line_numbers_only_neighbours_settle_a_repeat(study, refused):
    study.run(
        "transcripts", study.file("P1.json", [chatgpt("Is it 50?", "No.", "So?", "It is 50.")])
    )
    rows = [HEADER, ["1:1", "P1", "50", "x", "8 - 8"]]
    refused(r"\(1:1\).* is ambiguous", "codes", study.file("a.xlsx", workbook(Q=rows)))
    rows.append(["1:2", "P1", "No.", None, "4 - 4"])
    study.run("codes", study.file("a.xlsx", workbook(Q=rows)))
    assert study.rows("codes", "turn speaker") == [("2", "assistant")]


def test_two_sheets_are_not_merged_into_one_coder(study, refused):
    study.run("transcripts", study.file("P1.txt", CHAT))
    one, two = (
        study.file(
            f"{name}.xlsx", workbook(Info=[["Project"]], Tone=[HEADER[:3], ["1:1", "P1", name]])
        )
        for name in ("About", "later")
    )
    refused("--coder", "codes", one, two, "--replace")
    study.run("codes", one, "--coder", "A")
    study.run("codes", two, "--coder", "B")
    assert study.rows("codes", "code coder quote") == [
        ("Tone", "A", "About"),
        ("Tone", "B", "later"),
    ]


@given(st.text("ab -*\n1.", min_size=1, max_size=40), st.data())
def test_any_stretch_of_words_is_found_where_it_stands(middle, data):
    text = f"Start x{middle}y end"
    transcript = Transcript([{"turn": "1", "speaker": "user", "text": text}])
    start = data.draw(st.sampled_from([0, 6]))
    ((piece,),) = transcript.find(text[start:-4])
    assert (piece.start, piece.end) == (start, len(text) - 4)
