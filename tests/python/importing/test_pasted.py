import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from importing.builders import qdpx, select

from atwork.importing.transcripts import pasted
from atwork.importing.transcripts.labels import Labels


def read(text, *labels):
    conversation, _ = pasted.read("P1", text, Labels(*labels))
    return [row["text"] for row in conversation.utterances()], conversation.warnings


@pytest.mark.parametrize(
    ("user", "assistant"),
    [
        ("Me: ", "AI: "),
        ("USER : ", "ASSISTANT : "),
        ("User:\t", "ChatGPT:\n"),
        ("User：", "Claude："),
        ("**User:** ", "**ChatGPT**: "),
        ("### USER\n", "### ASSISTANT\n"),
        ("## 👤 You\n\n", "## 🤖 Gemini\n\n"),
        ("[10:02] User: ", "[2026-03-04 10:02:11] Copilot: "),
        ("User (10:02 AM): ", "ChatGPT (GPT-4o): "),
        ("[User]: ", "[Assistant]: "),
        ("Prompt 1: ", "Response 1: "),
        ("You said\n", "Gemini said\n"),
        ("You said: ", "ChatGPT said: "),
        ("User\n", "ChatGPT\n"),
        ("##### You said:\n", "###### ChatGPT said:\n"),
    ],
)
def test_usual_labels(user, assistant):
    text = f"{user}Rate?\n{assistant}9%: low.\nMore.\n\n{user}**Why**?\r\n{assistant}Debt."
    assert read(text) == (["Rate?", "9%: low.\nMore.", "**Why**?", "Debt."], [])


@pytest.mark.parametrize(("user", "assistant"), [("Du:", "KI:"), ("Du", "KI")])
def test_named_labels_before_the_words(user, assistant):
    assert read("Du: Frage\nKI: Ja\nDu bist gut", [user], [assistant])[0] == [
        "Frage",
        "Ja\nDu bist gut",
    ]


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        (
            "You said:\nQ\nChatGPT said:\n{}\nYou said:\nR\nChatGPT said:\nS",
            "A\nYou said: it is 9%",
        ),
        ("Me: Q\nChatGPT: {}\nMe: R\nChatGPT: S", "A script:\nUser: hi\nBot: hello"),
        ("User: Q\nChatGPT: {}\nUser: R\nChatGPT: S", "Terms:\nAI: a machine"),
        ("User: Q\nChatGPT: {}\nUser: R\nChatGPT: S", "Tools:\n1. ChatGPT: quick"),
        ("User: Q\nAI: {}\nUser: R\nAI: S", "So:\n```\nUser: hi\nAI: hello\n```"),
    ],
)
def test_a_label_that_a_reply_quotes_stays_with_a_warning(text, reply):
    texts, warnings = read(text.format(reply))
    assert texts == ["Q", reply, "R", "S"]
    assert "was kept as text" in warnings[0]


def test_a_title_block_does_not_set_the_labels():
    texts, warnings = read("Participant: P1\nDate: today\nUser: Q\nAI: A\nUser: R\nAI: S")
    assert texts == ["Q", "A", "R", "S"]
    assert "before the first label" in warnings[0]


@settings(derandomize=True, max_examples=50)
@given(
    st.lists(
        st.tuples(st.booleans(), st.from_regex(r"[b-d]{2} \d(\n[b-d]{3})?", fullmatch=True)),
        min_size=2,
        max_size=9,
    )
)
def test_labels_may_be_on_the_words_line_or_not_in_any_mix(messages):
    lines = [
        ("User:", "ChatGPT:")[n % 2] + "\n "[inline] + text
        for n, (inline, text) in enumerate(messages)
    ]
    assert read("\n".join(lines)) == ([text for _, text in messages], [])


def test_what_resembles_a_pages_text_stays():
    reply = "The changes are:\nGrowth\n+2\nSources\n4o\nThe odds are\n1/2"
    assert read(f"You said:\n4o\nChatGPT said:\n{reply}")[0] == ["4o", reply]


def test_a_chatgpt_page():
    page = (
        "You said:\ndraft.pdf\nPDF\nCheck it.\n2/2\nChatGPT said:\nSearched 3 sites\nYes. \n"
        "Financial Times\n+1\nReuters+3\npython\nCopy\nEdit\nx = 1\nSources\no4-mini-high\n"
    )
    conversation, _ = pasted.read("P1", page, Labels())
    assert [(row["text"], row["attached_from"]) for row in conversation.utterances()] == [
        ("Check it.", "draft.pdf"),
        ("Yes. \nx = 1", None),
    ]


@pytest.mark.parametrize(
    "page",
    [
        "You said: Fix my memo.\n\nmemo.md\n78 lines\n\nmd\n\nFix my memo. It is long.\nShow more\n"
        "Mar 4\nClaude responded: It is worth 1,2…\n\nWeighed the memo\nWeighed the memo\n"
        "It is worth 1,250.\n\nSonnet 4.5\nClaude is AI and can make mistakes. Please check.",
        "You said: Fix my memo.Fix my memo. It is long.11:54 AMClaude responded: It is worth "
        "1,250.It is worth 1,250.",
    ],
)
def test_a_claude_page(page):
    assert read(page)[0] == ["Fix my memo. It is long.", "It is worth 1,250."]


def test_coded_text_with_labels_before_the_words(study):
    text = "User: Which rate?\nChatGPT: Use 9% now.\n"
    codings = [select(text, "rate?\nChatGPT: Use", "x"), select(text, "9%", "y")]
    study.run("codes", study.file("a.qdpx", qdpx({"P1": (text, codings)})))
    sheet = 'Document,Quotation Content,Codes\nP1,"User: Which",z\n'
    study.run("codes", study.file("b.csv", sheet), "--coder", "B")
    assert sorted(study.rows("codes", "code speaker quote quote_start")) == [
        ("x", "assistant", "Use", "0"),
        ("x", "user", "rate?", "6"),
        ("y", "assistant", "9%", "4"),
        ("z", "user", "Which", "0"),
    ]
