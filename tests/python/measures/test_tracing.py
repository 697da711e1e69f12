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
