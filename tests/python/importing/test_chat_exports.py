import json
from collections import Counter

import pytest
from importing.builders import chatgpt, pasted, zipped

from atwork.importing.transcripts import parts

LONG = "A reply that no model would write twice. " * 6


def texts(study, name, content, *options):
    if name.endswith(".jsonl"):
        content = "\n".join(map(json.dumps, content))
    study.run("transcripts", study.file(name, content), "--participant", "P1", *options)
    return study.rows("utterances", "text")


@pytest.mark.parametrize(
    ("content", "left_out"),
    [
        ("<thinking>\n```\n7\n```\n</thinking>\n\nUse 9%.", {"reasoning": 1}),
        ("Maybe 7.\n</think>\n\nUse 9%.", {"reasoning": 1}),
        (
            "<|channel|>analysis<|message|>7<|end|><|channel|>final<|message|>Use 9%.",
            {"reasoning": 1},
        ),
        ('<details type="tool_calls" result="7">\n</details>\nUse 9%.', {"tool": 1}),
        ([{"text": "7", "thought": True}, {"text": "Use 9%."}], {"reasoning": 1}),
        ([{"type": "text", "text": "Use "}, {"text": "9%", "citations": [1]}, {"text": "."}], {}),
        ("[cite_start]Use 9% [cite: 3, 7].", {}),
        ("Use 9%.:contentReference[oaicite:7]{index=7}citeturn0search7[^7^]", {}),
        ('<antArtifact identifier="v7">Use 9%.</antArtifact>', {}),
        (':::writing{id="7"}\nUse 9%.', {}),
        ("Use \ue200url\ue2029%\ue202https://example.invalid/7\ue201.", {}),
        ('Use 9%.\ue200genui\ue202{"chart": {"y": [7]}}\ue201', {"'genui' widget": 1}),
    ],
)
def test_what_a_reply_did_not_show_is_counted(content, left_out):
    counts = Counter()
    assert parts.message("assistant", content, counts).text.strip() == "Use 9%."
    assert counts == left_out


@pytest.mark.parametrize(
    "reply",
    [
        "Write `<think>7</think>` first.",
        "So:\n```xml\n<think>7</think>\n```\nDone.",
        "Its tag:\n<reasoning>\nis never closed.",
        "<details><summary>More</summary>7</details>",
        "::: note\n7\n:::",
    ],
)
def test_a_reply_about_such_tags_is_whole(reply):
    assert parts.message("assistant", reply, Counter()).text == reply


def test_a_reply_that_is_all_reasoning_is_a_lost_response(study):
    said = [
        {"role": "user", "content": "<think>Q</think>"},
        {"role": "assistant", "content": "<think>7"},
    ]
    assert "no response with text in turn 1" in study.run(
        "transcripts", study.file("P1.json", said)
    )
    assert study.rows("utterances", "text") == ["<think>Q</think>"]


def test_a_reply_continued_twice_keeps_its_spaces(study):
    def piece(text, end):
        details = {"finish_details": {"type": end}}
        return {"author": {"role": "assistant"}, "content": {"parts": [text]}, "metadata": details}

    pieces = piece("Worth ", "max_tokens"), piece("1,2", "max_tokens"), piece("50.", "stop")
    data = chatgpt("Q", *pieces, piece("More.", "stop"))
    assert texts(study, "a.json", [data]) == ["Q", "Worth 1,250.\n\nMore."]


def test_chats_that_only_open_alike_both_count(study):
    def chat(name, hour, last):
        said = zip(["user", "assistant"] * 2, ["Hi", LONG, last, "Yes"], strict=True)
        time = f"2026-03-04T{hour}:00:00Z"
        return {"id": name, "messages": [{"role": r, "content": c, "time": time} for r, c in said]}

    path = study.file("P1.json", [chat("a", 10, "Q"), chat("b", 11, "R")])
    assert "opens just as 'a'" in study.run("transcripts", path, "--all-conversations")
    assert study.rows("utterances", "turn") == list("11223344")


def test_a_branch_that_comes_later_adds_only_its_own_turns(study):
    study.run("transcripts", study.file("P1.txt", pasted("Q", LONG, "R", "S")))
    command = "transcripts", study.file("P1 branch.txt", pasted("Q", LONG, "T", "U")), "--append"
    study.run(*command)
    assert study.rows("utterances", "turn text")[4:] == [("3", "T"), ("3", "U")]
    assert "Nothing new" in study.run(*command)


def test_a_study_that_has_a_shared_turn_twice_is_mended_with_its_codes(study):
    said = ["a,user,Q", "a,assistant,A", "a,user,R", "a,assistant,S"]
    said += ["b,user,Q", "b,assistant,A", "b,user,T", "b,assistant,U"]
    rows = "".join(f"P1,{number // 2 + 1},{row}\n" for number, row in enumerate(said))
    study.seed("participants", "participant_id\nP1\n")
    study.seed("utterances", f"participant_id,turn,conversation_id,speaker,text\n{rows}")
    codes = "P1,1,user,x\nP1,3,user,x\nP1,3,assistant,y\nP1,4,user,z\n"
    study.seed("codes", f"participant_id,turn,speaker,code\n{codes}")
    study.seed("settlements", "participant_id,turn,speaker,code,applies\nP1,4,user,z,yes\n")
    export = [chatgpt("Q", "A", "R", "S", name="a"), chatgpt("Q", "A", "T", "U", name="b")]
    command = "transcripts", study.file("P1.json", export), "--all-conversations"
    output = study.run(*command)
    assert "Nothing new" in output
    assert output.count("to count it once") == 1
    study.run(*command, "--replace")
    assert study.rows("utterances", "text") == list("QARSTU")
    assert study.rows("codes", "turn code") == [("1", "x"), ("1", "y"), ("3", "z")]
    assert study.rows("settlements", "turn") == ["3"]


def test_a_transcript_that_was_read_less_well_is_never_doubled(study, refused):
    reply = "Use 9.4% for this firm."
    header = "participant_id,turn,speaker,text,conversation_id\n"
    study.seed("participants", "participant_id\nP1\n")
    study.seed("utterances", f'{header}P1,1,user,Rate?,P1\nP1,1,assistant,"{reply}\n4o",P1\n')
    study.seed("codes", "participant_id,turn,speaker,code\nP1,1,assistant,x\n")
    path = study.file("P1.txt", pasted("Rate?", f"{reply}\n4o"))
    refused("another version", "transcripts", path)
    refused("would double", "transcripts", path, "--append")
    refused("--drop-codes", "transcripts", path, "--replace")


def test_open_webui_branches_sources_and_uploads(study):
    upload = {"type": "file", "name": "memo.txt", "file": {"data": {"content": "Mine."}}}
    messages = [
        {"id": "q", "parentId": None, "role": "user", "content": "Q", "files": [upload]},
        {
            "id": "a",
            "parentId": "q",
            "role": "assistant",
            "content": "9% [1] `x[1]`",
            "sources": [1],
        },
        {
            "id": "b",
            "parentId": "q",
            "role": "assistant",
            "content": "Old",
            "timestamp": 1772600000,
        },
    ]
    history = {"currentId": "a", "messages": {one["id"]: one for one in messages}}
    assert texts(study, "a.json", [{"chat": {"history": history}}]) == ["Q", "9% `x[1]`"]
    assert study.rows("utterances", "attached")[0] == "Mine."
    assert b"Old" in study.snapshot()["set_aside/branches.csv"]


def test_takeout_is_newest_first_and_holds_other_chats(study, refused):
    def record(minute, title, chat=None, **fields):
        link = {"details": [{"url": f"https://gemini.google.com/app/{chat}"}]} if chat else {}
        return (
            {"header": "Gemini Apps", "title": title, "time": f"2026-03-04T10:0{minute}:00Z"}
            | link
            | fields
        )

    table = [{"html": "<table><tr><td>41</td><td>89</td></tr></table>"}]
    log = [
        record(5, "Prompted Private", "b2", safeHtmlItem=table),
        record(4, "Gave feedback: Good response"),
        record(3, "Created Gemini Canvas titled Memo", subtitles=[{"name": "Draft."}]),
        record(2, "Prompted R", "a1"),
        record(1, "Prompted Q", "a1", safeHtmlItem=table),
    ]
    export = zipped({"Takeout/My Activity/Gemini Apps/MyActivity.json": json.dumps(log)})
    refused("2 conversations", "transcripts", study.file("P1.zip", export))
    assert texts(study, "a.zip", export, "--conversation", "a1") == ["Q", "41\n89", "R", "Draft."]
    refused(
        "English",
        "transcripts",
        study.file("P1.json", [record(1, "Demande : Q", safeHtmlItem=table)]),
    )


def test_claude_code(study):
    def record(kind, content, parent=None, **fields):
        return {
            "type": kind,
            "sessionId": "s",
            "parentUuid": parent,
            "message": {"content": content},
        } | fields

    def tool(name, **given):
        return {"type": "tool_use", "name": name, "input": given}

    queued = {"type": "queued_command", "prompt": "And tests."}
    log = [
        {"type": "summary", "summary": "7"},
        record("user", "Caveat: 7", isMeta=True),
        record("user", "<command-name>/model</command-name>\n<command-args></command-args>"),
        record("user", "<local-command-stdout>7</local-command-stdout>"),
        record("user", [{"type": "text", "text": "<ide_selection>7</ide_selection>"}, "Fix it."]),
        record("assistant", [{"type": "thinking", "thinking": "7"}, tool("Bash", command="7")]),
        record("user", [{"type": "tool_result", "content": "7"}]),
        record("assistant", "7", isSidechain=True),
        record("assistant", [tool("Edit", old_string="7", new_string="x = 1")]),
        record("assistant", "Done."),
        record("user", "Rewound 7", "done"),
        record("assistant", "7"),
        record("user", "Now docs.", "done"),
        record("assistant", "Yes."),
        record("user", [{"type": "text", "text": "[Request interrupted by user]"}]),
        record("user", "Summary: 7", isCompactSummary=True),
        {"type": "attachment", "sessionId": "s", "attachment": queued},
        record("assistant", "Added."),
    ]
    study.file("P1/agent-1.jsonl", record("user", "7", isSidechain=True))
    study.file("P1/s.jsonl", "\n".join(map(json.dumps, log)))
    assert "subagent" in study.run("transcripts", study.raw)
    said = ["Fix it.", "x = 1\n\nDone.", "Now docs.", "Yes.", "And tests.", "Added."]
    assert study.rows("utterances", "text") == said
    assert study.rows("utterances", "turn") == list("112233")


def test_codex(study):
    def item(kind, record="response_item", **fields):
        return {"type": record, "payload": {"type": kind} | fields}

    def said(role, text):
        return item("message", role=role, content=[{"type": "input_text", "text": text}])

    patch = "*** Begin Patch\n*** Update File: a.py\n-x = 7\n+x = 1\n*** End Patch"
    log = [
        {"type": "session_meta", "payload": {"id": "s"}},
        said("developer", "7"),
        said("user", "# AGENTS.md instructions for 7"),
        said("user", "<environment_context>7</environment_context>"),
        {"type": "turn_context", "payload": {"model": "m"}},
        said("user", "# Context from my IDE setup:\n7\n## My request for Codex:\nFix it."),
        item("user_message", "event_msg", message="Fix it."),
        item("reasoning", summary=[{"text": "7"}]),
        item("custom_tool_call", input=patch),
        item("function_call", arguments=json.dumps({"command": ["apply_patch", patch]})),
        item("function_call_output", output="7"),
        said("assistant", "Done."),
        said("user", "7"),
        item("thread_rolled_back", "event_msg", num_turns=1),
    ]
    assert texts(study, "a.jsonl", log) == ["Fix it.", "x = 1\n\nx = 1\n\nDone."]
    assert study.rows("utterances", "conversation_id model")[1] == ("s", "m")


@pytest.mark.parametrize(
    "data",
    [
        {
            "chunkedPrompt": {
                "chunks": [
                    {"role": "user", "driveImage": {}},
                    {"role": "user", "text": "Q"},
                    {"role": "model", "text": "7", "isThought": True},
                    {"role": "model", "text": "See a.py."},
                ]
            }
        },
        {
            "sessionId": "s",
            "projectHash": "h",
            "messages": [
                {"type": "user", "content": "Q"},
                {"type": "info", "content": "7"},
                {"type": "gemini", "content": "See a.py."},
            ],
        },
        {
            "requests": [
                {
                    "message": {"text": "Q"},
                    "response": [
                        {"kind": "thinking", "value": "7"},
                        {"value": "See "},
                        {"kind": "inlineReference", "inlineReference": {"path": "/7/a.py"}},
                        {"value": "."},
                    ],
                }
            ]
        },
        {
            "messagesTree": [
                {
                    "isCreatedByUser": True,
                    "text": "Q",
                    "children": [
                        {
                            "isCreatedByUser": False,
                            "content": [
                                {"type": "think", "think": "7"},
                                {"type": "text", "text": "See a.py."},
                            ],
                        }
                    ],
                }
            ]
        },
    ],
    ids=["AI Studio", "Gemini CLI", "VS Code", "LibreChat"],
)
def test_other_tools_without_their_reasoning(study, data):
    assert texts(study, "a.json", data) == ["Q", "See a.py."]
    assert study.rows("utterances", "turn") == ["1", "1"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", [{"inserted_at": 1, "mapping": {}}], "DeepSeek"),
        ("a.json", {"conversations": [{"conversation": {}, "responses": []}]}, "Grok"),
        ("a.json", {"email": "a", "chatgpt_plus_user": True}, "account details"),
        ("a.json", [{"soup": 1}, {"soup": 2}], r"unknown layout \(fields: soup\)"),
        ("a.html", '<div class="outer-cell mdl-typography">', "Takeout"),
        ("a.vscdb", "", "database"),
    ],
)
def test_other_formats_are_refused_by_name(study, refused, name, content, message):
    refused(message, "transcripts", study.file(name, content))


def test_an_administrators_export_does_not_merge_people(study, refused):
    def chat(name):
        said = [{"role": "user", "content": name}, {"role": "assistant", "content": "A"}]
        return {"id": name, "user_id": name, "chat": {"messages": said}}

    path = study.file("P1.json", [chat("a"), chat("b")])
    refused("2 accounts", "transcripts", path, "--all-conversations")
    study.run("transcripts", path, "--conversation", "b")
    assert study.rows("utterances", "text") == ["b", "A"]


def test_a_paste_that_chatgpt_made_a_file_is_the_prompt(study):
    upload = {"attachments": [{"id": "file-1", "name": "Pasted text(2).txt"}]}
    data = [chatgpt({"content": {"parts": ["See:"]}, "metadata": upload}, "A")]
    export = zipped({"conversations.json": json.dumps(data), "file-1-Pasted.txt": "My draft."})
    assert texts(study, "a.zip", export) == ["See:\n\nMy draft.", "A"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<p data-testid="user-message">Q</p><div class="font-claude-response">A</div>'),
        (
            "a.mhtml",
            "Content-Type: text/html\n\n<user-query>Q</user-query><model-thoughts>"
            "<message-content>7</message-content></model-thoughts><message-content>A",
        ),
        ("a.html", "<p><b>User:</b> Q</p><p><b>AI:</b> A</p>"),
        ("a.rtf", r"{\rtf1\ansi {\b User:} Q\par ChatGPT:\tab A}"),
    ],
)
def test_other_saved_pages(study, name, content):
    assert texts(study, name, content) == ["Q", "A"]
