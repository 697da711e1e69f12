"""Transcripts and reports as tables."""

import csv
import json
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from importing.builders import Study, fault, lines, pasted, table, workbook, zipped

SAID = "participant_id turn speaker text"
RATE = [
    ("P01", "1", "user", "What discount rate should I use?"),
    ("P01", "1", "assistant", "Use 9.4% for this firm."),
]
CHAT = [
    ("P1", "1", "user", "q1"),
    ("P1", "1", "assistant", "a1"),
    ("P1", "2", "user", "q2"),
    ("P1", "2", "assistant", "a2"),
]
MESSAGES = [{"role": speaker, "content": text} for _, _, speaker, text in CHAT]
DAY = "2026-03-04 10:0"


def test_a_flat_log_keeps_people_apart(study):
    study.run("transcripts", fault("02/chats.jsonl"))
    assert study.rows("utterances", SAID) == [
        *RATE,
        ("P02", "1", "user", "And the growth rate?"),
        ("P02", "1", "assistant", "Use 2.5% a year."),
    ]


def test_copilots_export_and_a_plain_log(study):
    study.run("transcripts", fault("44/copilot.csv"), "--participant", "P01")
    assert study.rows("utterances", SAID) == RATE
    assert "Nothing new" in study.run("transcripts", fault("44/log.csv"))


def test_of_a_copilot_account_only_the_chosen_conversation_is_taken(study, refused):
    export = study.file(
        "P1.csv",
        f"Conversation,Time,Author,Message\nSoup,{DAY}5,AI,Boil it\nSoup,{DAY}5,Human,Soup?\n"
        f"Work,{DAY}2,AI,a2\nWork,{DAY}2,Human,q2\nWork,{DAY}1,AI,a1\nWork,{DAY}0,Human,q1\n",
    )
    refused("2 conversations", "transcripts", export)
    study.run("transcripts", export, "--conversation", "Work")
    assert study.rows("utterances", SAID) == CHAT


LAYOUTS = {
    "a.csv": "Log\nuserId;Sender;Message\nP1;system;Be brief\nP1;Human;q1\nP1;GPT-4o;a1\n"
    "P1;P1;q2\nP1;bot;a2\n",
    "b.csv": "user,prompt,response\nP1,q1,a1\nP1,q2,a2\n",
    "groups.csv": "Who,,,Said,\npid,Day,Turn,Prompt,Response\nP1,1,1,q1,a1\nP1,1,2,q2,a2\n",
    "c.csv": "pid,turn,user,assistant\nP1,2,q2,a2\nP1,1,q1,a1\n",
    "d.csv": "pid,turn,role,text\nP1,4,ai,a2\nP1,1,user,q1\nP1,3,user,q2\nP1,2,ai,a1\n",
    "e.csv": f"pid,time,role,text\nP1,{DAY}2,user,q2\nP1,{DAY}0,user,q1\nP1,{DAY}3,ai,a2\n"
    f"P1,{DAY}1,ai,a1\n",
    "lagging.csv": f"pid,time,role,text\nP1,{DAY}1,user,q1\nP1,{DAY}0,ai,a1\nP1,{DAY}3,user,q2\n"
    f"P1,{DAY}2,ai,a2\n",
    "f.csv": "ID,Prompt 2,Response 2,Prompt 1,Response 1,Prompt 3,Response 3\nP1,q2,a2,q1,a1,,\n",
    "g.csv": table(["ID", "Chat log"], ["P1", pasted("q1", "a1", "q2", "a2")], ["P2", ""]),
    "h.csv": table(["Participant", "messages"], ["P1", json.dumps(MESSAGES)]),
    "i.jsonl": lines({"user_id": "P1", "messages": MESSAGES}),
    "history.jsonl": lines(*({"pid": "P1", "messages": MESSAGES[:n]} for n in (1, 3, 4))),
    "P1.csv": "id,role,text,tokens\n1,user,q1,5\n2,ai,a1,5\n3,user,q2,7\n4,ai,a2,9\n",
    "cut.csv": "pid,role,text,finish_reason\nP1,user,q1,\nP1,ai,a,length\nP1,ai,1,stop\n"
    "P1,user,q2,\nP1,ai,a2,stop\n",
    "j.jsonl": lines(*({"user": {"id": "P1"}, "message": one} for one in MESSAGES)),
    "k.json": json.dumps({"rows": [one | {"pid": "P1"} for one in MESSAGES]}),
    "P1.json": json.dumps([one | {"content": [{"text": one["content"]}]} for one in MESSAGES]),
    "l.xlsx": workbook(Notes=[["Wave 1"]], Log=[["PID", "Turn", "Role", "Text"], *CHAT]),
    "m.zip": zipped({"log.csv": table(["Participant", "Turn", "Role", "Text"], *CHAT)}),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(study, name):
    path = study.file(name, LAYOUTS[name])
    study.run("transcripts", path)
    assert study.rows("utterances", SAID) == CHAT
    assert "Nothing new" in study.run("transcripts", path)


def test_map_and_labels_settle_the_rest(study, refused):
    log = study.file("log.csv", "wer,von,was\nP1,ich,q1\nP1,KI,a1\n")
    maps = ["--map", "wer=participant_id", "--map", "von=speaker", "--map", "was=text"]
    refused("headers are: 'wer', 'von', 'was'", "transcripts", log)
    refused("row 2: the speaker 'ich'", "transcripts", log, *maps)
    study.run("transcripts", log, *maps, "--user-label", "ich", "--assistant-label", "KI")
    assert study.rows("utterances", SAID) == CHAT[:2]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("log.csv", "seat,role,text\nA,user,q\nB,user,r\n", [], "several people's .see 'seat'"),
        ("log.csv", "seat,role,text\nA,user,q\nB,user,r\n", ["--participant=A"], "several people"),
        ("log.csv", "session,role,text\nA,user,q\nB,user,r\n", ["--all-conversations"], "several"),
        ("log.csv", "pid,role,text\nA,user,q\n,ai,r\n", [], "row 3: the participant is blank"),
        ("log.csv", "user_id,worker_id,role,text\nA,B,user,q\n", [], "both read as"),
        ("log.csv", "pid,turn,prompt,response\nA,1,q,a\nA,1,r,b\n", [], "both turn 1"),
        ("log.csv", "pid,prompt,response,response 2\nA,q,a,b\n", [], "one side of a turn"),
        ("log.csv", "pid,role,text\nA,user,Well, no\n", [], "do not line up"),
        ("log.csv", "pid,time,role,text\nA,3/4/2026 9:00,user,q\n", [], "--dates"),
        ("log.csv", "pid,time,role,text\nA,46085.5,user,q\n", [], "row 2: '46085.5' is not a"),
        ("log.csv", "pid,arm,role,text\nA,x,user,q\nA,y,ai,r\n", [], "'y' here, and 'x' above"),
        (
            "log.json",
            {"messages": [one | {"user_id": str(n)} for n, one in enumerate(MESSAGES)], "v": [1]},
            [],
            "several people's messages",
        ),
        (
            "log.xlsx",
            workbook(A=[["role", "text"], ["user", "q"]], B=[["role", "text"], ["user", "r"]]),
            [],
            "several",
        ),
        ("log.csv", "id,role,text\nA,user,q\nA,ai,a\nB,user,r\n", [], "several people's .see 'id'"),
        ("log.csv", "pid,role,text\nA,user,q\nbot,ai,a\n", [], "no conversation has both"),
        ("log.csv", "ResponseId,role,text\nR_1,user,q\nR_2,user,r\n", [], "see 'ResponseId'"),
        ("log.ods", "", [], "OpenDocument spreadsheet"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_is_doubtful_is_refused(study, refused, name, content, options, message):
    refused(message, "transcripts", study.file(name, content), *options)


def test_task_condition_and_time_are_kept(study):
    log = study.file(
        "log.csv",
        "User ID,Task,Condition,Date,Time,Prompt,Response,IP,Screen\n"
        "P1,plan,none,13/3/2026,9:00,q2,a2,192.0.2.1,wide\n"
        "P1,memo,ai,4/3/2026,9:30,q1,a1,192.0.2.1,small\n",
    )
    assert "not used: 'IP'" in study.run("transcripts", log, "--map", "Screen=screen")
    assert study.rows("utterances", "turn task text sent_at")[::2] == [
        ("1", "memo", "q1", "2026-03-04 09:30:00.000Z"),
        ("2", "plan", "q2", "2026-03-13 09:00:00.000Z"),
    ]
    assert study.rows("attempts", "task condition screen") == [
        ("plan", "none", "wide"),
        ("memo", "ai", "small"),
    ]
    assert b"192.0" not in b"".join(study.snapshot().values())


def test_a_zone_as_google_forms_writes_it(study):
    log = "Timestamp,PID,Prompt,Response\n2026/03/04 9:00:00 AM GMT+1,P1,q,a\n"
    study.run("transcripts", study.file("log.csv", log))
    assert study.rows("utterances", "sent_at") == ["2026-03-04 08:00:00.000Z"] * 2


def test_a_log_in_which_the_model_leads_is_pointed_out(study):
    log = study.file("log.csv", "pid,turn,role,text\nP1,1,ai,Hello?\nP1,1,user,Hi\n")
    assert "lists the model first" in study.run("transcripts", log)


def test_turns_that_start_again_in_each_conversation_run_on(study):
    log = "pid,chat id,turn,prompt,response\nP1,x,1,q,a\nP1,y,1,q,a\nP1,y,2,,b\n"
    assert "numbered anew" in study.run("transcripts", study.file("log.csv", log))
    assert study.rows("utterances", "conversation_id turn text")[1:] == [
        ("x", "1", "a"),
        ("y", "2", "q"),
        ("y", "2", "a"),
        ("y", "3", "b"),
    ]


@settings(max_examples=15, deadline=None)
@given(
    st.lists(st.text('ab ,;"\n\t📈', max_size=9).map("x{}".format), min_size=4, max_size=4),
    st.data(),
)
def test_the_order_of_a_timed_logs_rows_makes_no_difference(tmp_path_factory, texts, data):
    study = Study(tmp_path_factory.mktemp("log"))
    wanted = [(who, *row[1:3], text) for who in "AB" for row, text in zip(CHAT, texts, strict=True)]
    rows = [(who, f"{DAY}{n}", speaker, text) for n, (who, _, speaker, text) in enumerate(wanted)]
    log = table(["pid", "timestamp", "role", "text"], *data.draw(st.permutations(rows)))
    study.run("transcripts", study.file("log.csv", log))
    assert sorted(study.rows("utterances", SAID), key=lambda row: row[0]) == wanted


@pytest.mark.parametrize("name", ["essays.csv", "essays.xlsx", "essays.jsonl"])
def test_reports_from_a_table(study, name):
    header, *rows = ["Student ID", "Arm", "Essay"], ["007", "ai", "One,\ntwo."], ["P2", "none", ""]
    content = {
        "csv": table(header, *rows),
        "xlsx": workbook(Sheet=[header, *rows]),
        "jsonl": lines(*(dict(zip(header, row, strict=True)) for row in rows)),
    }
    path = study.file(name, content[name.partition(".")[2]])
    assert "P2 are blank" in study.run("reports", path)
    assert study.rows("reports", "participant_id text") == [("007", "One,\ntwo.")]
    assert study.rows("participants", "condition") == ["ai", "none"]
    assert "Nothing new" in study.run("reports", path)


def test_everyones_reports_are_not_taken_for_one_persons(study, refused):
    sheet = workbook(Sheet=[["Seat", "Work"], ["A", "word " * 99], ["B", "more " * 99]])
    refused("HEADER=participant_id", "reports", study.file("all.xlsx", sheet))
    refused("HEADER=text", "reports", study.file("all.csv", "PID,Work\nP1,One.\nP2,Two.\n"))
    own = workbook(Sheet=[["Participant", "P1"], ["Rate", 9], ["Value", 1250]])
    study.run("reports", study.file("P1.xlsx", own))
    assert study.rows("reports", "participant_id document") == [("P1", "P1.xlsx")]


@pytest.mark.parametrize("form", ["log", "survey"])
def test_a_real_study_from_a_log_and_from_a_survey(study, shared, form):
    def read(name, columns):
        with (shared / f"studies/essays/{name}.csv").open(encoding="utf-8", newline="") as file:
            return [
                tuple(row[column] for column in columns.split()) for row in csv.DictReader(file)
            ]

    said, essays = read("utterances", SAID), read("reports", "participant_id text")
    people = read("participants", "participant_id cohort gpt_final_pct")
    if form == "log":
        log = table(["user_id", "role", "content"], *((who, *rest) for who, _, *rest in said))
        study.run("transcripts", study.file("log.csv", log))
        study.run("reports", study.file("essays.csv", table(["user_id", "essay"], *essays)))
    else:
        chats = {who: [row[3] for row in rows] for who, rows in groupby(said, lambda row: row[0])}
        turns = range(1, max(map(len, chats.values())) // 2 + 1)
        header = ["Participant", "Cohort", "gpt_final_pct", "Final essay"]
        header += [f"{side} {turn}" for turn in turns for side in ("Prompt", "Response")]
        rows = [[*one, dict(essays)[one[0]], *chats.get(one[0], [])] for one in people]
        survey = study.file("survey.xlsx", workbook(Responses=[header, *rows]))
        for kind in ("participants", "transcripts", "reports"):
            study.run(kind, survey)
        assert study.rows("participants", "participant_id cohort gpt_final_pct") == people
        assert len(study.snapshot()["seeds/participants.csv"]) < 1000
    assert study.rows("utterances", SAID) == said
    assert study.rows("reports", "participant_id text") == essays
