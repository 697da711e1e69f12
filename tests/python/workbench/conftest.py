import pytest
from studies import make_study

from atwork.workbench.serving import guarded

SECRET = "secret"
RESPONSE = "📈 The **rate** is 9%. Debt is $4,189. The **rate** is 9%."


class Tab:
    """What one tab of a page asks of the server."""

    def __init__(self, page):
        self.page, self.client = page, guarded(page.blueprint(), SECRET).test_client()

    def get(self, path, **query):
        return self.client.get(f"/{SECRET}/{path}", query_string=query).json

    def post(self, *decisions, **options):
        return self.client.post(f"/{SECRET}/decisions", json=decisions, **options)

    def decide(self, *decisions):
        return self.post(*decisions).json["refusals"]


@pytest.fixture
def tab():
    return Tab


@pytest.fixture
def folder(tmp_path):
    """Five people with three turns each, of whom the blind sample has one."""
    return make_study(
        tmp_path / "study",
        base=None,
        participants="participant_id,condition,excluded\n"
        + "".join(f"{who},arm_{who},\n" for who in "ABCDE")
        + "Out,arm,left early\n",
        utterances=[
            {"participant_id": who, "turn": turn, "speaker": speaker, "text": text}
            for who in (*"ABCDE", "Out")
            for turn in (1, 2, 3)
            for speaker, text in (("user", f"Question {turn}"), ("assistant", RESPONSE))
        ],
        subtasks="subtask_id,parent_id,name\n1,,Value\n1.1,1,Rate\n1.10,1,Debt\n",
        reports=[
            {"participant_id": who, "text": f"Memo {number}", "document": f"by_{who}.docx"}
            for number, who in enumerate((*"ABCDE", "Out"))
        ],
    )
