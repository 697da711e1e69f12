from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from studies import CACHE, CHECKOUT, read_rows

from atwork.language.session import Session
from atwork.measures.tracing.spans import Writing, trace_spans
from atwork.study.settings import Settings

STOP_WORDS = [row["word"] for row in read_rows(CHECKOUT / "seeds" / "stop_words.csv")]
ADVICE = (
    "The bakery should raise its prices next spring, "
    "because flour and butter have become far more expensive."
)
REWORDED = (
    "Since butter and flour now cost much more, "
    "the bakery ought to charge higher prices in the spring."
)
OWN = (
    "I beleive the owners will sell the shop to their neighbour "
    "before the lease runs out in autumn."
)
ASKED = ("user", "What should the bakery do?")


def trace(report, *utterances):
    return trace_spans(
        Writing([report], list(utterances), STOP_WORDS),
        Session(Settings(cache_dir=CACHE).model_dump()),
    )


def origins(report, *utterances):
    words = Counter()
    for span in trace(report, *utterances):
        words[span.origin] += span.n_words
    return words


def test_a_copy_points_at_its_characters():
    response = f"📈 Sure! **{ADVICE}**"
    own, copy = trace(f"{OWN} {ADVICE.upper()}", ASKED, ("assistant", response))
    assert (own.origin, own.n_words, copy.origin, copy.n_words) == ("untraced", 18, "copied", 17)
    assert (copy.start_char, copy.utterance) == (len(OWN) + 1, 1)
    assert response[copy.source_start : copy.source_end] == ADVICE[:-1]


def test_light_editing_is_still_a_copy():
    edited = (
        ADVICE.replace("raise", "lift").replace("and butter", "and good butter").replace("far ", "")
    )
    assert origins(edited, ASKED, ("assistant", ADVICE)) == {"copied": 17}


def test_a_paraphrase_is_traced():
    assert origins(REWORDED, ASKED, ("assistant", f"{OWN} {ADVICE}")) == {"paraphrased": 18}


def test_proofread_words_stay_the_persons():
    proofread = OWN.replace("beleive", "believe")
    found = origins(proofread, ("user", f"Check this: {OWN}"), ("assistant", proofread))
    assert found["echoed"] >= 16
    longer = f"After some thought, {OWN}"
    mended = longer.replace("beleive", "believe")
    assert origins(mended, ("user", longer), ("assistant", mended)) == {"echoed": 21}


def test_the_models_own_edits_to_a_draft_are_the_models():
    edited = OWN.replace("neighbour", "cousin")
    assert origins(edited, ("user", OWN), ("assistant", edited)) == {"echoed": 17, "copied": 1}


@pytest.mark.parametrize(
    "taken",
    [REWORDED, ADVICE.replace("raise", "lift").replace("and butter", "and good butter")],
    ids=["reworded", "edited"],
)
@pytest.mark.parametrize("reply", ["Yes, it is clear.", "Here it is: {}"])
def test_what_was_taken_from_a_response_stays_the_models_when_sent_back(taken, reply):
    advised = [ASKED, ("assistant", ADVICE)]
    sent_back = [("user", f"Is my draft OK?\n{taken}"), ("assistant", reply.format(taken))]
    unsent = origins(taken, *advised)
    assert set(unsent) <= {"copied", "paraphrased"}
    assert origins(taken, *advised, *sent_back) == unsent


def test_a_word_that_the_model_revised_points_at_the_revision():
    revised = ADVICE.replace("spring", "winter")
    dialogue = [ASKED, ("assistant", ADVICE), ("user", "Sooner."), ("assistant", revised)]
    assert [(span.utterance, span.n_words) for span in trace(revised, *dialogue)] == [
        (1, 7),
        (3, 1),
        (1, 9),
    ]


def test_a_persons_second_wording_of_their_own_sentence_is_theirs():
    dialogue = [("user", ADVICE), ("assistant", ADVICE), ("user", REWORDED), ("assistant", "Good.")]
    assert origins(REWORDED, *dialogue) == {"prompt": 18}


def test_a_sentence_is_followed_back_through_several_wordings():
    third = "The bakery needs to put up its prices in spring, as flour and butter cost much more."
    dialogue = [ASKED, ("assistant", ADVICE), ("user", REWORDED), ("assistant", REWORDED)]
    (span,) = trace(third, *dialogue)
    assert (span.origin, span.utterance) == ("paraphrased", 1)


def test_a_copy_is_found_through_latex():
    response = (
        r"So \( \text{equity} \) is \(\$4{,}189\) after \(\mathbf{debt}\) of \(1{,}250\) falls due."
    )
    report = "So equity is $4,189 after debt of 1,250 falls due."
    assert origins(report, ASKED, ("assistant", response)) == {"copied": 10}


def test_rewording_ones_own_echoed_words_is_no_use_of_the_model():
    assert origins(REWORDED, ("user", ADVICE), ("assistant", ADVICE)) == {"echoed": 18}


def test_pasting_the_models_words_back_does_not_make_them_ones_own():
    dialogue = [ASKED, ("assistant", ADVICE), ("user", ADVICE), ("assistant", ADVICE)]
    (span,) = trace(ADVICE, *dialogue)
    assert (span.origin, span.utterance) == ("copied", 1)


def test_words_in_a_prompt_alone_are_the_persons():
    assert origins(OWN, ("user", OWN), ("assistant", "Thank you.")) == {"prompt": 18}


@pytest.mark.parametrize(
    "independent",
    [
        "The bakery buys its flour from a mill nearby and its butter from a farm.",
        "Prices at the bakery have been stable for years, and customers value that.",
        "On the other hand, it is important to note that the ovens are old.",
    ],
)
def test_text_on_the_same_topic_is_not_traced(independent):
    response = f"{ADVICE} On the other hand, it is important to note that staff cost money."
    assert set(origins(independent, ASKED, ("assistant", response))) == {"untraced"}


# Full stops keep every sentence too short for a paraphrase, so no model runs.
TEXT = st.lists(st.sampled_from(["oak.", "elm.", "ash.", "4,189.", "é!", "\n"]), max_size=80).map(
    " ".join
)


@given(TEXT, TEXT, TEXT)
def test_spans_tile_the_report(before, copied, after):
    report = f"Start. {before} {copied} {after}"
    spans = trace(report, ("user", after), ("assistant", copied))
    assert "".join(report[span.start_char : span.end_char] for span in spans) == report
    assert sum(span.n_words for span in spans) == len(report.split())


def test_ai_share_follows_the_editors_log_on_real_essays(shared):
    folder = shared / "studies" / "essays"
    said = sorted(
        read_rows(folder / "utterances.csv"),
        key=lambda row: (int(row["turn"]), row["speaker"] != "user"),
    )
    logged = {
        row["participant_id"]: float(row["gpt_final_pct"])
        for row in read_rows(folder / "participants.csv")
    }
    shares = {}
    for report in read_rows(folder / "reports.csv"):
        person = report["participant_id"]
        words = origins(
            report["text"],
            *[(r["speaker"], r["text"]) for r in said if r["participant_id"] == person],
        )
        shares[person] = (words["copied"] + words["paraphrased"]) / words.total()
    assert spearmanr([shares[p] for p in logged], list(logged.values())).statistic > 0.79
    # docs/tracing.md shows why the log measures something else for these five.
    rest = [person for person in logged if person not in ("1", "7", "51", "61", "73")]
    assert spearmanr([shares[p] for p in rest], [logged[p] for p in rest]).statistic > 0.9
