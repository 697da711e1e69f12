"""Chats and reports as programs store them: nested, escaped, repeated or with holes."""

import json

import pytest
from importing.builders import lines, pasted, table, workbook

SAID = "participant_id turn speaker text"
CHAT = [
    ("P1", "1", "user", "q1"),
    ("P1", "1", "assistant", "a1"),
    ("P1", "2", "user", "q2"),
    ("P1", "2", "assistant", "a2"),
]
Q1, A1, Q2, A2 = MESSAGES = [{"role": speaker, "content": text} for *_, speaker, text in CHAT]
SYSTEM = {"role": "system", "content": "Be brief."}
REQUESTS = [([SYSTEM, Q1], A1), ([SYSTEM, Q1, A1, Q2], A2)]
THOUGHT = {"type": "thinking", "thinking": "12?"}
MINUTE = "2026-03-04 10:00:0"

LOGS = {
    "traces.csv": table(
        ["userId", "input", "output"], *(["P1", *map(json.dumps, one)] for one in REQUESTS)
    ),
    "requests.jsonl": lines(
        *({"participant_id": "P1", "messages": q, "response": a["content"]} for q, a in REQUESTS)
    ),
    "proxy.jsonl": lines(
        *(
            {"uid": "P1", "request": {"messages": q}, "response": {"choices": [{"message": a}]}}
            for q, a in REQUESTS
        )
    ),
    "parts.csv": table(
        ["pid", "role", "content"],
        *(["P1", role, json.dumps([THOUGHT, {"type": "text", "text": t}])] for *_, role, t in CHAT),
    ),
    "pandas.csv": table(["pid", "messages"], ["P1", repr(MESSAGES)], ["P2", "N/A"]),
    "gradio.csv": table(["pid", "history"], ["P1", '[["q1", "a1"], ["q2", "a2"]]']),
    "wrapped.json": {"participant": "P1", "chat": MESSAGES},
    "turns.json": [{"pid": "P1", "turns": [{"prompt": f"q{n}", "reply": f"a{n}"} for n in "12"]}],
    "P1 gemini.json": [
        {"role": role.replace("assistant", "model"), "parts": [{"text": text}]}
        for *_, role, text in CHAT
    ],
    "P1 langchain.json": {
        "messages": [
            {"type": "human" if role == "user" else "ai", "data": {"content": text}}
            for *_, role, text in CHAT
        ]
    },
    "later_first.jsonl": lines(
        {"pid": "P1", "timestamp": f"{MINUTE}5", "messages": [Q2, A2]},
        {"pid": "P1", "timestamp": f"{MINUTE}1", "messages": [Q1, A1]},
    ),
    "by_id.csv": "id,pid,role,text\n4,P1,ai,a2\n3,P1,user,q2\n2,P1,ai,a1\n1,P1,user,q1\n",
    "random_ids.csv": "id,pid,role,text\n7,P1,user,q1\n3,P1,ai,a1\n9,P1,user,q2\n1,P1,ai,a2\n",
    "twice.csv": table(
        ["pid", "time", "role", "text"],
        *(["P1", f"{MINUTE}{n}", *CHAT[n][2:]] for n in (0, 1, 0, 1, 2, 3)),
    ),
    "kinds.csv": "pid,role,type,text\nP1,user,text,q1\nP1,ai,reasoning,12?\nP1,ai,tool_call,f()\n"
    "P1,ai,text,a1\nP1,user,text,q2\nP1,ai,text,a2\n",
    "streamed.csv": "pid,message_id,role,text\nP1,a,user,q1\nP1,b,ai,a\nP1,b,ai,a1\nP1,c,user,q2\n"
    "P1,d,ai,a2\n",
    "tree.csv": "pid,id,parent_id,role,text\nP1,a,,user,q1\nP1,b,a,ai,old\nP1,c,a,ai,a1\n"
    "P1,d,c,user,q2\nP1,e,d,ai,a2\n",
    "no_tree.csv": "pid,id,parent_id,role,text\nP1,a,,user,q1\nP1,b,a,ai,a1\nP1,c,a,user,q2\n"
    "P1,d,a,ai,a2\n",
    "page.csv": "pid,prompt,response\nP1,q1,<p>a<b>1</b></p>\nP1,q2,<ul><li>a2</li></ul>\n",
    "P1 exported.md": "## Prompt:\n3/4/2026, 10:00:00 AM\n\nq1\n\n## Response:\na1\n\n---\n"
    "## Prompt:\nq2\n## Response:\na2\n\n---\nPowered by [ChatGPT Exporter](https://a.example)\n",
    "P1 typed.txt": "Me: q1\nGPT-4o: a1\nMe: q2\nGPT-4o: a2\n",
}


@pytest.mark.parametrize("name", LOGS)
def test_each_gives_the_same_chat(study, name):
    study.seed("participants", "participant_id\nP1\n")
    path = study.file(name, LOGS[name])
    study.run("transcripts", path)
    assert study.rows("utterances", SAID) == CHAT
    assert "Nothing new" in study.run("transcripts", path)


@pytest.mark.parametrize(
    "reply",
    ['{"role": "user", "content": "Hi"}', '[{"type": "car"}]', "[1, 2]", "```\n<p>a</p>\n```"],
)
def test_json_or_html_that_the_model_wrote_stays(study, reply):
    log = table(["pid", "prompt", "response"], ["P1", r'print("\n\n")', f"{reply}"])
    study.run("transcripts", study.file("log.csv", log + 'P1,q,"a\nb"\n'))
    assert study.rows("utterances", "text")[:2] == [r'print("\n\n")', reply]


def test_escaped_line_breaks(study):
    study.run("transcripts", study.file("log.csv", r"pid,prompt,response" "\n" r"P1,q,Use:\n\n2.5"))
    assert study.rows("utterances", "text") == ["q", "Use:\n\n2.5"]


def test_a_prompt_that_was_really_sent_twice_stays(study):
    rows = [["P1", f"{MINUTE}7", "Go on", "Done"]] * 2
    log = table(["pid", "timestamp", "prompt", "response"], *rows)
    study.run("transcripts", study.file("log.csv", log))
    assert study.rows("utterances", "turn") == ["1", "1", "2", "2"]


@pytest.mark.parametrize("mark", ["NA", "NULL", r"\N", "#NAME?"])
def test_a_mark_for_no_value_is_no_text(study, mark):
    output = study.run("transcripts", study.file("log.csv", f"pid,prompt,response\nP1,q,{mark}\n"))
    assert "no response with text in turn 1" in output
    assert "P2 are blank" in study.run(
        "reports", study.file("r.csv", f"pid,essay\nP1,x\nP2,{mark}")
    )


def test_a_reply_that_pandas_saved_as_a_formula(study):
    rows = [["P1", "q", text] for text in ("word " * 20, "=NPV(9%, B2:B6)", "more " * 20)]
    log = study.file("log.xlsx", workbook(Log=[["pid", "prompt", "response"], *rows]))
    study.run("transcripts", log)
    assert study.rows("utterances", "text")[3] == "=NPV(9%, B2:B6)"


def test_people_under_their_own_keys_or_sheets(study, refused):
    keyed = study.file("log.json", {"P1": [Q1, A1], "P2": [Q2, A2]})
    refused("several people's .see 'key'", "transcripts", keyed)
    study.run("transcripts", keyed, "--map", "key=participant_id")
    assert study.rows("utterances", "participant_id") == ["P1", "P1", "P2", "P2"]
    book = workbook(**{who: [["Prompt", "Response"], ["q", who]] for who in ("P3", "P4")})
    study.run("transcripts", study.file("log.xlsx", book), "--map", "Sheet=participant_id")
    assert study.rows("utterances", "participant_id text")[5::2] == [("P3", "P3"), ("P4", "P4")]


@pytest.mark.parametrize(
    ("kind", "name", "content", "message"),
    [
        ("transcripts", "a.txt", "Participant 1\nMe: q\nAI: a\nP2:\nMe: r\nAI: b", "lines 1 and 4"),
        ("transcripts", "a.csv", "pid,prompt,response\nP1,q,a\nundefined,r,b\n", "row 3: 'undef"),
        ("participants", "a.csv", "pid,age\nP1,30\nMedian,30\n", "row 3: 'Median'"),
        ("participants", "a.csv", "ID,Start time,Completion time,Email\n1,,,\n", "no column names"),
        ("reports", "a.csv", "Name,Essay\nAnn,One.\nBob,Two.\n", "HEADER=participant_id"),
        ("reports", "a.csv", "PID,Report\nP1,memo final.docx\n", "names a file"),
    ],
)
def test_what_is_nobodys_or_several_peoples_is_refused(
    study, refused, kind, name, content, message
):
    refused(message, kind, study.file(name, content))


def test_ids_that_may_be_slips_are_pointed_out(study):
    output = study.run("participants", study.file("a.csv", "pid\nP01\nP1\nP2\ntest\n"))
    assert "'P01' and 'P1' count as two" in output
    assert "'test' is unlike the others" in output


def test_a_files_ending_is_no_part_of_an_id(study):
    for name in ("P1.tex", "P2.py", "ann.c/a.txt", "ann.r/a.txt"):
        study.file(name, "Text.")
    study.run("reports", study.raw)
    assert study.rows("reports", "participant_id") == ["ann.c", "ann.r", "P1", "P2"]


def test_a_branch_of_a_branch_adds_only_its_own_turns(study):
    first, second = "one " * 60, "two " * 60
    study.run("transcripts", study.file("P1.txt", pasted("Q", first, "R", "S")))
    for name, end in (("P1 branch.txt", ("U", "V")), ("P1 twig.txt", ("W", "X"))):
        command = "transcripts", study.file(name, pasted("Q", first, "T", second, *end)), "--append"
        study.run(*command)
        assert "Nothing new" in study.run(*command)
    assert study.rows("utterances", "text")[::2] == ["Q", "R", "T", "U", "W"]
