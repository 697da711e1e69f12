import pytest
from hypothesis import given
from hypothesis import strategies as st
from importing.builders import case

from atwork.importing.decomposition import outline

TREE = "subtask_id parent_id name"
EXPECTED = [("0", "", "Value"), ("1", "0", "Data"), ("1.1", "1", "2023 sales"), ("2", "0", "Model")]
LUCID = (
    "Id,Name,Contained By,Line Source,Line Destination,Source Arrow,Destination Arrow,Text Area 1\n"
)


@pytest.mark.parametrize("options", [(), ("--order-label", "Before")])
def test_lucidchart(study, options):
    output = study.run("decomposition", case("10"), *options)
    assert study.rows("subtasks", TREE) == [
        ("0", "", "Value firm"),
        ("1", "0", "Gather data"),
        ("2", "0", "Build model"),
    ]
    assert study.rows("dependencies", "before_id after_id") == [("1", "2")]
    assert "line 10" in output
    assert "Add a tax step?" in output


def test_unlabelled_arrows_need_a_declared_meaning(study, refused):
    shapes = "1,Container,,,,,,All\n2,Process,1,,,,,A\n3,Process,1,,,,,B\n4,Line,,2,3,None,Arrow,\n"
    path = study.file("a.csv", LUCID + shapes)
    refused("--lines", "decomposition", path)
    study.run("decomposition", path, "--lines", "order")
    assert study.rows("subtasks", TREE) == [("0", "", "All"), ("1", "0", "A"), ("2", "0", "B")]
    assert study.rows("dependencies", "before_id after_id") == [("1", "2")]


@pytest.mark.parametrize(
    "text",
    [
        "Value\n\tData\n\t\t2023 sales\n\n\tModel (after Data)\n",
        "\ufeff- Value\r\n  - Data\r\n    * 2023 sales\r\n  - Model (after: data)\r\n",
        "Value\n1. Data\n1.1 2023 sales\n2. Model (after 1)\n",
        "0 Value\n  1 Data\n    1.1 2023 sales\n  2 Model (after 1)\n",
        "Value\n├── Data\n│   └── 2023 sales\n└── Model (after Data)\n",
        "# Value\n## Data\n- 2023 sales\n## Model (after Data)\n",
        "1. Value\n   1. Data\n      1. 2023 sales\n   2. Model (after Data)\n",
    ],
)
def test_outlines(study, text):
    study.run("decomposition", study.file("a.md", text))
    assert study.rows("subtasks", TREE) == EXPECTED
    assert study.rows("dependencies", "before_id after_id") == [("1", "2")]
    assert "Nothing new" in study.run("decomposition", study.raw)


@given(st.lists(st.integers(0, 50), max_size=30), st.sampled_from(["\t", "  ", "    "]))
def test_any_indented_tree_reads_back(choices, indent):
    path, lines, parents = ["root"], ["root"], [None]
    for number, choice in enumerate(choices):
        del path[choice % len(path) + 1 :]
        parents.append(path[-1])
        lines.append(f"{indent * len(path)}task{number}")
        path.append(f"task{number}")
    assert [n.parent and n.parent.name for n in outline.read("\n".join(lines), print)] == parents


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A\n    B\n  C\n", "line 3: its indentation"),
        ("A\n\tB\n    C\n", "tabs and spaces"),
        ("1 A\n1.1 B\n1.1 C\n", "line 3: the number 1.1"),
        ("1 A\n  2.1 B\n2 C\n", "line 2: 2.1 is not indented under 2"),
        ("1 A (after 2)\n2 B (after 1)\n", "loop"),
        ("1 A\n1.1 B\n2 C (after 1.1)\n", "line 3: '1.1' is not a sibling"),
        ("\n", "no subtasks"),
    ],
)
def test_refusals(study, refused, text, message):
    refused(message, "decomposition", study.file("a.txt", text))


def test_codes_and_grades_follow_renumbered_subtasks(study, refused):
    study.seed("subtasks", "subtask_id,parent_id,name,description\n1,,Data,mine\n2,,Model,\n")
    study.seed("dependencies", "before_id,after_id\n1,2\n")
    study.seed("codes", "participant_id,turn,speaker,code\nP,1,user,1\nP,2,user,2\n")
    study.seed("grades", "participant_id,subtask_id,completeness,output_quality\nP,2,1,1\n")
    study.seed("settlements", "participant_id,turn,speaker,code,applies\nP,1,user,1,true\n")
    path = study.file("a.txt", "1 Forecast\n2 Data\n")
    refused("--replace", "decomposition", path)
    refused("(?s)--map.*2 'Model'", "decomposition", path, "--replace")
    study.run("decomposition", path, "--replace", "--map", "2=Forecast")
    assert study.rows("codes", "code") == ["2", "1"]
    assert study.rows("settlements", "code") == ["2"]
    assert study.rows("grades", "subtask_id") == ["1"]
    assert study.rows("subtasks", "subtask_id description") == [("2", "mine"), ("1", "")]
    assert study.rows("dependencies", "before_id after_id") == [("2", "1")]


def test_an_inserted_subtask_does_not_take_anothers_id(study):
    study.run("decomposition", study.file("a.txt", "Data\nProfit (after tax)\n"))
    study.run("decomposition", study.file("a.txt", "5 forces\nData\nProfit (after tax)\n"))
    assert study.rows("subtasks", "subtask_id name") == [
        ("1", "Data"),
        ("2", "Profit (after tax)"),
        ("3", "5 forces"),
    ]


def test_codes_and_grades_may_come_before_the_decomposition(study):
    study.run("codes", case("07a"))
    study.run("grades", case("09b"))
    study.run("decomposition", study.file("a.txt", "4 Discount rate\n5 Terminal value\n"))
    assert study.rows("codes", "code") == ["4", "4", "5"]
    assert study.rows("grades", "subtask_id") == ["4"]
    assert study.rows("codebook", "code") == []


@pytest.mark.parametrize(
    "remark",
    [
        "(after Gather dta)",
        "(after gathering)",
        "(after Collect)",
        "(after 7)",
        "(after 1 and tax)",
        "(after root)",
        "(afer 1)",
        "(before 1)",
        "(depends on Gather data)",
    ],
)
def test_an_order_that_is_not_quite_right_is_refused(study, refused, remark):
    text = f"0 Root\n  1 Gather data\n  2 Build model {remark}\n"
    refused("line 3: ", "decomposition", study.file("a.txt", text))


@pytest.mark.parametrize(
    "line", ["(after 1, 2).", "(After 1 & Plan", "(after 1) (after 2)", "[after 1 and 2] by hand"]
)
def test_an_order_is_read_however_it_is_bracketed(study, line):
    study.run("decomposition", study.file("a.txt", f"1 Data (raw)\n2 Plan\n3 Model {line}\n"))
    assert study.rows("dependencies", "before_id after_id") == [("1", "3"), ("2", "3")]
