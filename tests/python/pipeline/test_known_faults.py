"""Inputs that once gave a wrong number with a green build, side by side in one study."""

import json

import pytest
from importing.builders import chatgpt, word, zipped
from studies import FIXTURES, build, make_study, query, read_rows, run, succeeded

FAULTS = FIXTURES / "faults"
NUMBERS = read_rows(FAULTS / "numbers.csv")
ESSAY = (FAULTS / "attached_draft" / "essay.txt").read_text("utf-8")


def rows(case, seed):
    return read_rows(FAULTS / case / f"{seed}.csv")


def uploads(raw):
    """Chats in which the essay is an attached file, by whose they are."""
    claude = json.loads((FAULTS / "attached_draft" / "UP.json").read_bytes())
    claude[0]["chat_messages"][0]["attachments"][0]["file_name"] = "essay.docx"
    (raw / "FILE.json").write_text(json.dumps(claude))
    prompt = {
        "content": {"content_type": "text", "parts": ["Fix my typos."]},
        "metadata": {"attachments": [{"id": "file-abc", "name": "essay.docx"}]},
    }
    chats = json.dumps([chatgpt(prompt, ESSAY)])
    members = {"conversations.json": chats, "file-abc-essay.docx": word(ESSAY)}
    (raw / "ZIP.zip").write_bytes(zipped(members))
    (raw / "LOST.json").write_text(chats)
    return raw


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    said = [
        {"participant_id": f"N{n}", "turn": 1, "speaker": "assistant"} for n in range(len(NUMBERS))
    ]
    inductive = {"participant_id": "I", "turn": 1, "speaker": "user"}
    people = [*(row["participant_id"] for row in said), "A", "I", "DAY", "PARA", "PARA_SENT"]
    authors = ("TABS", "DAY", "UP", "FILE", "ZIP", "LOST")
    folder = make_study(
        tmp_path_factory.mktemp("faults") / "study",
        base=None,
        participants=[{"participant_id": name} for name in dict.fromkeys([*people, *authors])],
        subtasks=rows("two_tasks", "subtasks"),
        codebook=rows("two_tasks", "codebook"),
        utterances=[
            *(
                where | {"text": case["response"]}
                for where, case in zip(said, NUMBERS, strict=True)
            ),
            *rows("paraphrase_sent_back", "utterances"),
            *rows("two_tasks", "utterances"),
            inductive | {"text": "Do it all."},
        ],
        codes=[
            *(where | {"code": "memo", "coder": "Ann"} for where in said),
            *rows("two_tasks", "codes"),
            inductive | {"code": "delegate", "coder": "Bob"},
        ],
        reports=[
            *(
                {"participant_id": f"N{n}", "text": case["report"]}
                for n, case in enumerate(NUMBERS)
            ),
            *rows("paraphrase_sent_back", "reports"),
            *({"participant_id": name, "text": ESSAY} for name in authors),
        ],
        grades=[rows("two_tasks", "grades")[0] | {"participant_id": name} for name in "AI"],
    )
    order = FAULTS / "conversation_order"
    chats = [order / "TABS.json", order / "chats", FAULTS / "attached_draft" / "UP.json"]
    chats.append(uploads(tmp_path_factory.mktemp("raw")))
    succeeded(
        run("atwork", "import", "transcripts", *chats, "--all-conversations", "--study", folder)
    )
    build(folder)
    return folder


def one(study, table, person):
    (row,) = query(study, f"from {table} where participant_id = '{person}'")
    return row


@pytest.mark.parametrize("case", range(len(NUMBERS)), ids=lambda n: NUMBERS[n]["response"])
def test_numbers_match_as_a_reader_sees_them(study, case):
    row = one(study, "fct_participant_subtasks", f"N{case}")
    assert row["number_matches"] == int(NUMBERS[case]["matches"])


@pytest.mark.parametrize("person", ["TABS", "DAY", "PARA", "PARA_SENT"])
def test_what_the_model_wrote_first_is_the_models(study, person):
    assert one(study, "fct_report_origins", person)["ai_share"] == 1


@pytest.mark.parametrize(
    ("person", "source"), [("UP", None), ("FILE", "essay.docx"), ("ZIP", "essay.docx")]
)
def test_a_pasted_or_attached_draft_is_the_persons(study, person, source):
    span = one(study, "fct_report_spans", person)
    assert (span["origin"], span["speaker"], span["attached_from"]) == ("echoed", "user", source)


def test_a_paste_is_part_of_the_prompt_and_a_file_is_not(study):
    words = [one(study, "dim_participants", person)["prompt_words"] for person in ("UP", "FILE")]
    assert words == [6 + len(ESSAY.split()), 6]


def test_an_attachment_that_the_export_lacks_is_named(study):
    lacking = query(study, "from dq_problems where rule = 'attachment_without_text'")
    assert [row["participant_id"] for row in lacking] == ["LOST"]


def test_coders_with_different_tasks_have_no_agreement(study):
    assert query(study, "from fct_code_reliability") == []
    assert query(study, "from fct_code_disagreements") == []


def test_a_person_with_only_inductive_codes_is_not_yet_coded(study):
    found = [one(study, "fct_participant_subtasks", name)["in_transcript"] for name in "AI"]
    assert found == [True, None]


def test_only_those_read_for_inductive_codes_have_counts_of_them(study):
    counts = query(study, "select participant_id, n_utterances from fct_inductive_codes")
    assert [tuple(row.values()) for row in counts] == [("A", 1), ("I", 1)]
