import json

import pytest
from importing.builders import case, chatgpt, pasted, word, zipped
from studies import FIXTURES, run

SAID = "turn speaker text"


def texts(study, name, content, *options):
    study.run("transcripts", study.file(name, content), *options)
    return study.rows("utterances", "text")


def test_only_the_dialogue_of_the_active_branch_is_imported(study):
    output = study.run("transcripts", case("01"), "--participant", "P1")
    assert study.rows("utterances", f"{SAID} model") == [
        ("1", "user", "Which discount rate suits the kiln maker?", ""),
        ("1", "assistant", "Use 9.4%.", "model-x"),
        ("2", "user", "Now the terminal value.", ""),
        ("2", "assistant", "Terminal value is 4,189.\n\nDiscount it five years.", "model-x"),
    ]
    assert "1 hidden; 1 reasoning; 2 tool; 2 off the active branch" in output
    saved = study.snapshot()
    assert b"Use 11.2%." in saved["set_aside/branches.csv"]
    assert b"Now the debt." in saved["set_aside/branches.csv"]
    assert b"7,777" not in b"".join(saved.values())


def test_an_account_export_gives_only_the_conversations_chosen(study, refused):
    refused("(?s)--conversation.*sitting-2.*broken.*soup.*sitting-1", "transcripts", case("03"))
    refused("'broken' cannot be read", "transcripts", case("03"), "--conversation", "broken")
    refused("id or title sitting-3", "transcripts", case("03"), "--conversation", "sitting-3")
    chosen = ["--conversation", "sitting-2", "--conversation", "sitting-1"]
    assert "'broken'" in study.run("transcripts", case("03"), *chosen)
    assert study.rows("utterances", "turn text conversation_id") == [
        ("1", "List the peers.", "sitting-1"),
        ("1", "There are three.", "sitting-1"),
        ("2", "Draft the summary.", "sitting-2"),
        ("2", "Here is a draft.", "sitting-2"),
    ]
    stored = b"".join(study.snapshot().values())
    assert b"soup" not in stored
    assert b"nobody@" not in stored


def test_the_parts_of_an_unpacked_export_are_one_account(study, refused):
    study.file("P1/conversations-000.json", [chatgpt("Work", "Yes", name="work")])
    study.file("P1/conversations-001.json", [chatgpt("Private", "No", name="private")])
    study.file("P1/user.json", {"email": "nobody@example.invalid"})
    refused("2 conversations", "transcripts", study.raw)
    study.run("transcripts", study.raw, "--conversation", "work")
    assert study.rows("utterances", "participant_id text") == [("P1", "Work"), ("P1", "Yes")]


def test_a_zip_of_zips(study):
    inner = zipped({"conversations.json": json.dumps({"conversations": [chatgpt("Q", "A")]})})
    assert texts(study, "P1.zip", zipped({"part-1.zip": inner})) == ["Q", "A"]


def test_without_a_current_node_the_newest_leaf_is_taken(study):
    data = json.loads(case("01").read_text())
    data[0]["current_node"] = "gone"
    assert "newest" in study.run("transcripts", study.file("P1.json", data))
    assert study.rows("utterances", "text")[2] == "Now the terminal value."


def test_markers_go_and_their_prose_stays(study):
    reply = (
        '\ue203Ask \ue200entity\ue202["company","Kiln Co","maker 77"]\ue201\ue204 for 9.4%.'
        "\ue200cite\ue202turn0search33\ue201【88†source】 【note】\ue200cite\ue202turn0sea"
    )
    assert texts(study, "P1.json", [chatgpt("Q", reply)])[1] == "Ask Kiln Co for 9.4%. 【note】"


def test_voice_canvas_images_and_unknown_types(study):
    def parts(*items):
        return {"content": {"content_type": "multimodal_text", "parts": list(items)}}

    image = {"content_type": "image_asset_pointer"}
    draft = {"content_type": "code", "text": json.dumps({"name": "memo", "content": "Draft."})}
    data = chatgpt(
        parts({"content_type": "audio_transcription", "text": "Spoken."}),
        {"content": draft, "recipient": "canmore.create_textdoc"},
        parts(image),
        "About the picture.",
        "Again?",
        {"content": {"content_type": "hologram"}},
    )
    assert "1 of unknown type 'hologram'" in study.run("transcripts", study.file("P1.json", [data]))
    assert study.rows("utterances", SAID) == [
        ("1", "user", "Spoken."),
        ("1", "assistant", "Draft."),
        ("2", "assistant", "About the picture."),
        ("3", "user", "Again?"),
    ]


def test_share_pages(study, refused):
    refused("link was dead", "transcripts", case("04b"))
    study.run("transcripts", case("04a"))
    assert study.rows("utterances", "text") == [
        "Estimate growth.",
        'About 3.1% (nominal); see note");.',
    ]


RESPONSE = {"serverResponse": {"data": chatgpt("Q", "A\nB")}}


@pytest.mark.parametrize(
    "page",
    [
        f'<script id="__NEXT_DATA__">{json.dumps({"props": {"pageProps": RESPONSE}})}</script>',
        f"<script>window.__remixContext = {json.dumps({'state': {'route': RESPONSE}})};</script>",
        '<div data-message-author-role="user">Q</div><div data-message-author-role="assistant">'
        "<ul><li>A<ul><li>B</li></ul></li></ul><button>Copy</button></div>",
    ],
)
def test_older_and_rendered_share_pages(study, page):
    assert texts(study, "P1.html", page) == ["Q", "A\nB"]


def test_pasted_text_need_not_alternate(study):
    study.run("transcripts", case("05"))
    assert study.rows("utterances", SAID) == [
        ("1", "user", "Value the kiln maker."),
        ("1", "assistant", "Start from 1,250."),
        ("2", "user", "Earlier ChatGPT said: start from 1,250. Why?"),
        ("3", "user", "Hello?"),
        ("3", "assistant", "That was last year's profit."),
        ("4", "user", "Thanks."),
    ]


def test_pasted_buttons_go_and_a_scripted_dialogue_stays(study):
    page = pasted("Edit\nthis", "Thought for 12s\nUser:\nhi\nCopy code\nx = 1")
    page += "ChatGPT can make mistakes. Check important info.\n"
    assert texts(study, "P1.docx", word(*page.splitlines())) == ["Edit\nthis", "User:\nhi\nx = 1"]


def test_a_label_for_one_side_only_is_refused(study, refused):
    path = study.file("P1.txt", "Du:\nFrage\nChatGPT:\nAntwort\nDu:\nDanke\n")
    refused("--user-label", "transcripts", path)
    study.run("transcripts", path, "--user-label", "Du:")
    assert study.rows("utterances", "text") == ["Frage", "Antwort", "Danke"]


def test_claude_reasoning_and_abandoned_replies_stay_out(study):
    def message(name, parent, sender, minute, text, content=()):
        times = {"created_at": f"2026-01-01T10:0{minute}:00Z", "parent_message_uuid": parent}
        return {"uuid": name, "sender": sender, "text": text, "content": content} | times

    blocks = [
        {"type": "thinking", "thinking": "7,777"},
        {"type": "text", "text": "New."},
        {"type": "tool_use", "name": "artifacts", "input": {"content": "Memo."}},
    ]
    messages = [
        message("q", "root", "human", 1, "Question."),
        message("new", "q", "assistant", 3, "7,777 New.", blocks),
        message("old", "q", "assistant", 2, "Old."),
    ]
    export = zipped({"conversations.json": json.dumps([{"uuid": "c", "chat_messages": messages}])})
    assert texts(study, "P1.dat", export) == ["Question.", "New.\n\nMemo."]


def test_jsonl(study):
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "a\u2028b"}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": [{}]},
        {"role": "tool", "content": "42"},
        {"role": "assistant", "content": "Done."},
    ]
    line = json.dumps({"messages": messages}, ensure_ascii=False)
    assert texts(study, "P1.jsonl", f"\ufeff{line}\r\n\r\n") == ["a\u2028b", "Done."]


def test_half_a_surrogate_pair_is_stored_once(study):
    assert texts(study, "P1.json", [chatgpt("Q", "cut \ud83d")])[1] == "cut \ufffd"
    assert "Nothing new" in study.run("transcripts", study.raw)


def test_files_are_matched_to_participants_by_name(study, refused):
    study.seed("participants", "participant_id,cohort\nC2,pilot\n007,pilot\n")
    refused(
        "'7' is not a participant, but '007' is",
        "transcripts",
        study.file("7.txt", pasted("Q", "A")),
    )
    refused("--participant", "transcripts", study.file("conversations.json", [chatgpt("Q", "A")]))
    for name in ("c2 day 1.txt", "C2-3.txt", "P9_transcript.txt"):
        study.run("transcripts", study.file(name, pasted(name, "A")), "--cohort", "main")
    assert study.rows("participants", "participant_id cohort") == [
        ("C2", "pilot"),
        ("007", "pilot"),
        ("C2-3", "main"),
        ("P9", "main"),
    ]


def test_a_further_conversation_continues_the_turns(study):
    study.run("transcripts", study.file("P1.txt", pasted("Q1", "A1")))
    assert "Nothing new" in study.run("transcripts", study.file("P1 (1).txt", pasted("Q1", "A1")))
    study.run("transcripts", study.file("P1 later.txt", pasted("Q2", "A2")))
    assert study.rows("utterances", "turn") == ["1", "1", "2", "2"]


def test_codes_and_coverage_follow_their_utterances(study, refused):
    study.run("transcripts", study.file("P1.txt", pasted("Q1", "A1", "Q2", "A2")))
    study.seed("codes", "participant_id,turn,speaker,code\nP1,1,user,x\nP1,2,Assistant,y\n")
    study.seed("coverage", "coder,participant_id,first_turn,last_turn\nA,P1,2,2\n")
    longer = study.file("P1.txt", pasted("Q0", "A0", "Q1", "A1", "Q2", "A2"))
    refused("--replace", "transcripts", longer)
    study.run("transcripts", longer, "--replace")
    assert study.rows("codes", "turn code") == [("2", "x"), ("3", "y")]
    assert study.rows("coverage", "first_turn last_turn") == [("3", "3")]
    changed = study.file("P1.txt", pasted("Q1", "A1", "Q2", "another"))
    refused("(?s)--drop-codes.*turn 3", "transcripts", changed, "--replace")
    study.run("transcripts", changed, "--replace", "--drop-codes")
    assert study.rows("codes", "turn code") == [("1", "x")]


def test_files_follow_their_names_whatever_their_endings(study):
    study.seed("participants", "participant_id\nP1\n")
    names = ["P1", "P1 day 2", "P1_day3", "P1 day 10"]
    for name in names:
        study.file(f"chats/{name}.txt", pasted(name, "Yes"))
    study.run("transcripts", study.raw / "chats")
    assert study.rows("utterances", "text")[::2] == names


def test_each_messages_time_is_kept(study):
    said = [{"role": "user", "content": "Hi", "timestamp": "2026-03-01T11:00:00+01:00"}]
    said.append({"role": "assistant", "content": "Hello", "created_at": 1772359205.5})
    study.run("transcripts", study.file("P1.jsonl", {"messages": said}))
    times = ["2026-03-01 10:00:00.000Z", "2026-03-01 10:00:05.500Z"]
    assert study.rows("utterances", "sent_at") == times


def test_importing_again_adds_a_paste_and_keeps_the_prompts_codes(study):
    export = FIXTURES / "faults" / "attached_draft" / "UP.json"
    prompt, response = json.loads(export.read_bytes())[0]["chat_messages"]
    study.run("transcripts", study.file("UP.txt", pasted(prompt["text"], response["text"])))
    study.seed("codes", "participant_id,turn,speaker,code\nUP,1,user,a\n")
    study.run("transcripts", export, "--replace")
    assert "patiance" in study.rows("utterances", "text")[-1]
    assert study.rows("codes", "turn speaker code") == [("1", "user", "a")]


def test_a_name_outside_the_terminals_code_page_is_no_fault(study):
    chat = study.file("Łukasz.txt", pasted("Hi", "Hello"))
    arguments = ["import", "transcripts", chat, "--study", study.folder]
    done = run("atwork", *arguments, env={"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, r"\u0141ukasz" in done.stdout) == (0, True)
    assert study.rows("participants", "participant_id") == ["Łukasz"]
