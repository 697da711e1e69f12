"""Codes and decompositions as tables, and seeds in their own layout."""

import csv

import pytest
from importing.builders import fault, qdpx, workbook
from studies import FIXTURES

CODED = "participant_id turn speaker code coder quote"
TREE = "subtask_id parent_id name"
SUBTASKS = [
    ("1", "", "Gather data"),
    ("2", "", "Build model"),
    ("2.1", "2", "Discount rate"),
    ("2.2", "2", "Terminal value"),
]
RATE = "Use 9.4% for this firm."
KINDS = {
    "participants": "participants",
    "attempts": "attempts",
    "subtasks": "decomposition",
    "dependencies": "decomposition",
    "utterances": "transcripts",
    "reports": "reports",
    **dict.fromkeys(("codebook", "codes", "coverage", "settlements"), "codes"),
    "grades": "grades",
}
SEEDS = {
    "participants": "participant_id,cohort,excluded,age\n007,a,,30\n7,a,left,\n",
    "attempts": "participant_id,task,condition\n007,memo,ai\n007,plan,none\n",
    "subtasks": "subtask_id,parent_id,name,description,mine\n"
    "1.1,,Profit (after tax),Net,x\n1.10,1.1,Debt,,\n1.2,1.1,Cash,,\n",
    "dependencies": "before_id,after_id\n1.10,1.2\n",
    "utterances": "participant_id,task,turn,speaker,text,conversation_id,sent_at,attached,mine\n"
    '007,plan,2,user," q ",b,2026-03-04 10:00,,x\n007,plan,2,assistant,<think>a</think>,b,,,\n'
    "007,memo,1,user,,a,,draft,\n007,memo,5,assistant,b,a,,,\n007,memo,6,assistant,c,a,,,\n",
    "reports": "participant_id,task,text,document,mine\n007,memo,One.,,x\n007,plan,Two.,b.txt,\n",
    "codebook": "code,name,description\nQ,Question,Asks\n",
    "codes": "participant_id,turn,speaker,code,coder,quote,quote_start,blind\n"
    "007,2,user,Q,Ann,q,1,\n007,5,assistant,1.10,Ben,,,\n",
    "coverage": "coder,participant_id,first_turn,last_turn,speaker,blind\nAnn,007,1,2,user,\n",
    "settlements": "participant_id,turn,speaker,code,applies,settled_by\n007,2,user,Q,true,Ben\n",
    "grades": "participant_id,task,subtask_id,grader_id,completeness,comment,mine\n"
    "007,memo,1.10,G,3,Fine,x\n007,plan,1.10,G,4,,\n",
}


@pytest.fixture
def chat(study):
    study.run("decomposition", fault("39/o.csv"))
    study.run("transcripts", fault("43/P01.txt"))


def cells(path):
    with path.open(encoding="utf-8", newline="") as file:
        return sorted(
            sorted(pair for pair in row.items() if pair[1]) for row in csv.DictReader(file)
        )


def test_every_seed_imports_as_it_is(study):
    for seed, kind in KINDS.items():
        study.run(kind, study.file(f"{seed}.csv", SEEDS[seed]))
    for seed, kind in KINDS.items():
        path = study.raw / f"{seed}.csv"
        assert cells(study.folder / "seeds" / path.name) == cells(path)
        assert "Nothing new" in study.run(kind, path)


def test_seeds_import_in_any_order(study):
    folder = FIXTURES / "faults" / "own_tables"
    assert "no transcript of A" in study.run("codes", folder / "codes.csv")
    study.run("transcripts", folder / "utterances.csv")
    assert "'Originality'" in study.run("grades", folder / "rubric.csv")
    assert study.rows("codes", CODED) == [("A", "1", "user", "1", "me", "")]
    assert study.rows("utterances", "text") == ["Hello", "Hi there"]
    assert study.rows("grades", "output_quality") == ["4"]


@pytest.mark.parametrize("name", ["taguette.csv", "maxqda.xlsx", "dedoose.xlsx"])
def test_other_programs_quotation_sheets(study, chat, name):
    study.run("codes", fault(f"43/{name}"), *(["--coder", "Ann"] * name.endswith("csv")))
    assert study.rows("codes", CODED) == [("P01", "1", "assistant", "2.1", "Ann", RATE)]


@pytest.mark.parametrize(
    "text",
    [
        f'Media Title,Excerpt Copy,Codes Applied Combined\nP01,{RATE},"Discount rate, Tone"\n',
        "Media Title,Excerpt Copy,Code: Build model\\Discount rate Applied,Code: Tone Applied,"
        f"Code: Gather data Applied\nP01,{RATE},True,True,False\n",
        f"Document name,Code,Segment\nP01,Build model > Discount rate,{RATE}\nP01,Tone,{RATE}\n",
        f"id,document,tag,content\n1,P01,Build model.Discount rate,{RATE}\n1,P01,Tone,{RATE}\n",
        "PID,Turn,Role,Codes\nP01,1,AI,2.1; Tone\nP01,2,AI,\n",
        f'PID,Turn,Role,Message,Subtasks\nP01,1,AI,{RATE},"Discount rate, Tone"\n',
        "PID,Turn,Role,Code 1,Code 2\nP01,1,AI,2.1,Tone\n",
        "PID,Turn,Prompt codes,Response codes\nP01,1,,2.1|Tone\n",
        "PID,Turn,Role,Codes\nP01,1,AI,\"['2.1', 'Tone']\"\nP01,2,AI,[]\nP01,2,user,none\n",
        "PID,Turn,Role,Primary code,Secondary code\nP01,1,AI,2.1,Tone\n",
        "PID,Turn,Role,Code,Present\nP01,1,AI,2.1,1\nP01,1,AI,1,0\nP01,1,AI,Tone,yes\n",
        "PID,Turn,Role,Gather data,Discount rate,Tone\nP01,1,AI,0,1,x\n",
    ],
)
def test_ways_to_give_two_codes(study, chat, text):
    study.seed("codebook", "code,name\nTone,Tone\n")
    study.run("codes", study.file("c.csv", text))
    assert study.rows("codes", "turn speaker code") == [
        ("1", "assistant", "2.1"),
        ("1", "assistant", "Tone"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("PID,Turn,Code\nP01,1,1\n", "on the prompt or on the response"),
        ("PID,Turn,Role,Code\nP01,3,user,1\n", "row 2: P01 has no turn 3"),
        (f"PID,Turn,Role,Text,Code\nP01,2,AI,{RATE},1\n", "is not in turn 2"),
        ("PID,Chat ID,Turn,Role,Code\nP01,other,1,AI,1\n", "not in the conversation"),
        ("Coder,Participant ID,Stelle\nAnn,P01,rate\n", "no sheet says where"),
        ("PID;Turn;Role;Code\nP01;1;AI;2,1\n", "may be the subtask 2.1, or two"),
        ("PID,Turn,Role,Code,probability,chosen\nP01,1,AI,1,0.1,false\n", "suggestions"),
        ("Where,What\nP01,1\n", "headers are: 'Where', 'What'"),
    ],
)
def test_codes_are_not_put_on_the_wrong_turn(study, chat, refused, text, message):
    refused(message, "codes", study.file("c.csv", text))


def test_coders_across_the_top_or_on_their_own_sheets(study, chat, refused):
    given = {"Ann": "1.0", "Ben": "2.1"}
    sheets = {who: [["PID", "Turn", "Role", "Code"], ["P01", 1, "AI", given[who]]] for who in given}
    book = study.file("c.xlsx", workbook(**sheets))
    refused("Sheet=coder", "codes", book)
    study.run("codes", book, "--map", "Sheet=coder")
    assert study.rows("codes", "coder code") == [("Ann", "1"), ("Ben", "2.1")]
    across = study.file("c.csv", "PID,Turn,Role,Code (Ann),Code (Ben)\nP01,1,AI,1,2.1\n")
    assert "Nothing new" in study.run("codes", across)


def test_a_position_settles_a_repeat_in_an_unlabelled_source(study, chat):
    study.run("codes", fault("38/p.qdpx"))
    assert study.rows("codes", CODED) == [("P01", "2", "assistant", "2.2", "Ann", "for this firm")]


def test_so_it_does_where_the_source_is_part_of_the_chat(study, chat):
    text = "And the growth rate?\nUse 2.5% for this firm."
    study.run("codes", study.file("p.qdpx", qdpx({"P01": (text, [(30, 43, "1", "A")])})))
    assert study.rows("codes", "turn quote") == [("2", "for this firm")]


@pytest.mark.parametrize(
    "text",
    [
        fault("39/o.csv").read_text(),
        "No.;Task\n1;Gather data\n2;Build model\n2.1;Discount rate\n2.2;Terminal value\n",
        "Name,Parent\nGather data,\nBuild model,-\nDiscount rate,build model\n"
        "Terminal value,Build model\n",
        "Task\n1 Gather data\n2 Build model\n2.1 Discount rate\n2.2 Terminal value\n",
        "Level,Step\n1,Gather data\n1,Build model\n2,Discount rate\n2,Terminal value\n",
        "Task,Subtask\nGather data,\nBuild model,Discount rate\n,Terminal value\n",
        "Task,Subtask\n1 Gather data,\n2 Build model,2.1 Discount rate\n,2.2 Terminal value\n",
        "Level 1,Level 2\nGather data,\nBuild model,Discount rate\nBuild model,Terminal value\n",
    ],
)
def test_a_decomposition_as_a_sheet(study, text):
    study.run("decomposition", study.file("o.csv", text))
    assert study.rows("subtasks", TREE) == SUBTASKS


def test_a_sheet_gives_order_and_refuses_what_names_nothing(study, refused):
    text = "ID,Name,Parent,Depends on\n1,A,,\n2,B,,A\n3,C,{},1; 2\n"
    refused("row 4: 'z' names no subtask", "decomposition", study.file("o.csv", text.format("Z")))
    study.run("decomposition", study.file("o.csv", text.format("")))
    assert study.rows("dependencies", "before_id after_id") == [("1", "2"), ("1", "3"), ("2", "3")]
