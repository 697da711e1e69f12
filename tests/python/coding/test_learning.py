"""The parts of the suggester, against hand-worked values and independent solutions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

from atwork.coding import ridge
from atwork.coding.features import NONE, OPENING, TOKEN, Level, Part, _terms
from atwork.coding.logistic import corrections
from atwork.coding.material import Code, Material, Place, Utterance
from atwork.coding.passes import Coding, passes, quoted_sentences
from atwork.coding.sentences import sentence_spans
from atwork.coding.suggester import choose, quotation
from atwork.errors import AtworkError


def utterance(text, person="A"):
    return Utterance(Place(person, 1, "user"), "main", text, sentence_spans(text))


def test_sentences():
    said = utterance("Costs rose 1.5%. Why?\n\n1. **Rent** doubled\n2. " + "word " * 61)
    assert said.sentences[:3] == ["Costs rose 1.5%.", "Why?", "1. **Rent** doubled"]
    assert [len(text.split()) for text in said.sentences[3:]] == [60, 2]


@given(st.text("aé1.?*|😀 \n\t\xa0。", max_size=60), st.randoms(use_true_random=False))
def test_sentences_hold_the_whole_text_and_a_quote_leads_back_to_them(text, rng):
    said = utterance(text)
    assert "".join("".join(said.sentences).split()) == "".join(text.split())
    if said.spans:
        support = np.array([rng.uniform(-1, 1) for _ in said.spans])
        quote, start = quotation(said, support)
        assert quote == quote.strip() and text.startswith(quote, start)
        assert support.argmax() in quoted_sentences(said, quote, start)


@pytest.mark.parametrize(
    ("quote", "start", "sentences"),
    [
        ("", 0, [0, 1, 2]),
        ("Yes.", 0, [0]),
        ("Yes.", 22, [2]),
        ("rose\nsharply", 0, [1]),
        (". It rose sharply. Ye", 0, [1, 2]),
    ],
)
def test_which_sentences_a_quote_codes(quote, start, sentences):
    assert (
        list(quoted_sentences(utterance("Yes. It rose sharply. Yes."), quote, start)) == sentences
    )


def test_a_quotation_is_the_best_run_of_sentences():
    assert quotation(utterance("A. B. C. D. E."), np.array([0.8, 0.1, 0.7, 0.9, 0.2])) == (
        "C. D.",
        6,
    )


def test_as_many_are_chosen_as_are_expected_even_under_a_half():
    chances = np.array([[0.45, 0.3], [0.35, 0.2], [0.4, 0.3]])
    assert choose(chances).tolist() == [[True, False], [False, False], [True, False]]


def test_a_named_coder_alone_teaches_but_anyone_closes_an_utterance():
    people = [utterance("Hello.", person) for person in "ABC"]
    codes = [Code(name, name, "", True, True) for name in "xy"]
    material = Material(people, codes, frozenset("ABC"), frozenset())
    codings = [Coding("Ann", 0, 0, [0]), Coding("Bo", 1, 0, [0]), Coding("Bo", 1, 1, [0])]
    (coded,) = passes(material, codings, [], "Ann")
    assert coded.is_example.tolist() == [True, False, False]
    assert coded.is_open.tolist() == [False, False, True]
    assert coded.by_utterance.sum(0).tolist() == [1, 0]
    with pytest.raises(AtworkError, match="no coder"):
        list(passes(material, codings, [], "Anne"))


def test_terms_are_weighed_as_by_scikit_learn():
    texts = ["The rent rose, and rose.", "", "Rents: the rent rose 5%!", "Él 😀 rents", "él 😀 a_b"]
    counter = CountVectorizer(token_pattern=TOKEN, ngram_range=(1, 2))
    speller = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5))
    opened = [OPENING + text for text in texts]
    spaced = [" ".join(counter.build_tokenizer()(text)) for text in opened]
    both = counter.fit_transform(opened), speller.fit_transform(spaced)
    for (found,), counts in zip(_terms(texts), both, strict=True):
        repeated = counts[:, np.flatnonzero(counts.getnnz(axis=0) > 1)]
        weighting = TfidfTransformer(sublinear_tf=True).fit(repeated)
        weighting.idf_ **= 0.5
        table = weighting.transform(repeated)
        assert (found @ found.T).toarray() == pytest.approx((table @ table.T).toarray(), abs=1e-6)


def test_ridge_scores_are_those_of_a_fit_without_the_unseen_folds():
    rng, each = np.random.default_rng(1), np.arange(80)
    dense = rng.normal(size=(82, 4)).astype(np.float32)
    words = (rng.random((82, 50)) < 0.04).astype(np.float32)
    parts = [
        Part("meaning", dense[:80], each, dense[80:]),
        Part("words", sparse.csr_array(words[:80]), each, sparse.csr_array(words[80:])),
        Part("context", dense[:80], each - 1, weight=0.25),
    ]
    labels, folds, speakers = rng.random((80, 2)) < 0.3, np.repeat([0, 1, 2, 4], 20), each % 2
    views = [{"meaning": 0.8, "words": 0.5, "context": 1}, {"words": 2}]
    fit = ridge.Ridge(Level(parts, each, speakers), views, np.arange(2), labels, folds)
    scores = fit.scores(np.tile(each, 8), np.arange(8).repeat(80)).reshape(2, 8, 80, 2)

    before = np.vstack([np.zeros(4), dense[:79], np.zeros((2, 4))])
    tables = {"meaning": dense, "words": words, "context": before / 2}
    who = np.append(speakers, [NONE, NONE])
    for view, unseen in np.ndindex(2, 8):
        kernel = sum(weight * tables[name] @ tables[name].T for name, weight in views[view].items())
        kernel = (kernel + ridge.CONSTANT) * (1 + (who[:, None] == who)) / 2
        seen = np.append((folds > 0) & (folds & unseen == 0), [True, True])
        square = kernel[seen][:, seen] + ridge.PENALTY * np.eye(seen.sum())
        targets = np.vstack([labels, np.eye(2) * (1 if unseen == 7 else ridge.WORDING_LABEL)])
        expected = kernel[:80, seen] @ np.linalg.solve(square, targets[seen])
        assert scores[view, unseen] == pytest.approx(expected, abs=1e-3)


def test_a_sample_of_many_examples_keeps_the_rare_codes(monkeypatch):
    monkeypatch.setattr(ridge, "MOST_EXAMPLES", 300)
    labels, folds = np.zeros((3000, 2), bool), np.tile([1, 2, 2], 1000)
    labels[:1000, 0] = labels[-4:, 1] = True
    kept = ridge._sample(folds, labels)
    assert np.bincount(folds[kept]).tolist() == [0, 100, 200] and labels[kept, 1].sum() >= 3


def test_the_logistic_fit_agrees_with_scikit_learns():
    rng = np.random.default_rng(1)
    signs = rng.normal(size=(200, 3))
    labels = signs @ [2, -1, 0] + rng.logistic(size=200) > 0
    reference = LogisticRegression(alpha=3, fit_intercept=False, tol=1e-8).fit(signs, labels)
    slopes = corrections(signs, labels, np.zeros(200), np.full(3, 3.0))
    assert slopes == pytest.approx(reference.coef_[0], abs=1e-3)
