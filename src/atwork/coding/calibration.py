"""Turn out-of-sample scores, likeness to each code's wording and base rates into probabilities."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from atwork.coding.embeddings import Matrix
from atwork.coding.features import Features, Numbers
from atwork.coding.held_out import Round
from atwork.coding.logistic import Table, corrections, shift_to
from atwork.coding.material import Material
from atwork.coding.passes import Pass
from atwork.coding.ridge import Scores

# Each sign's slope before anything is coded. Coding corrects them for all codes, then for each.
BELIEFS = {
    "rarity": 0.5,  # the scores already favour the codes that the first few people happened to have
    "best": 0.1,
    "whole": 0.4,
    "best_lead": 0.3,
    "whole_lead": 0.2,
    "energy": 0.5,
    "root": 0.7,
    "scores_if_rare": 0.5,
    "inner": -1.5,
    "meaning_of_wording": 0.15,
    "meaning_of_name": 0.15,
    "letters_of_wording": 0.2,
    "letters_of_name": 0.15,
    "share_of_name": 0.2,
    "meaning_of_wording_if_rare": 0.3,
    "meaning_of_name_if_rare": 0.3,
    "letters_of_wording_if_rare": 0.2,
    "letters_of_name_if_rare": 0.1,
    "share_of_name_if_rare": 0.2,
    "vote": 1.0,
}
OWN_SIGNS = (
    "best", "whole", "best_by_meaning", "best_by_wording", "words", "vote",
    "meaning_of_wording", "meaning_of_name", "letters_of_name", "share_of_name",
)  # fmt: skip
SHARED_PENALTY, OWN_PENALTY, LEVEL_PENALTY = 3.0, 10.0, 0.01
# Until about this many codes are given, the shared slopes keep closer to the beliefs.
CODES_FOR_TRUST = 200
MOST_GUESSED_SHARE = 0.1
UTTERANCES_FOR_TRUST = 10


def probabilities(
    material: Material,
    features: Features,
    coded: Pass,
    folds: Numbers,
    one: Round,
    scores: Scores,
    votes: Table | None = None,
) -> Table:
    """A row for each of a round's utterances, of which only the open ones are out of sample.

    `votes` are a chat model's, as 1 or 0. Only rows that are not open may be NaN, for no answer.
    """
    labels, speakers = coded.by_utterance[one.utterances], material.speakers[one.utterances]
    is_seen = (folds & ~one.unseen[one.is_open][0]) > 0
    signs = _signs(material, features, coded, folds, one, scores)
    with_codes = material.speakers[is_seen & coded.by_utterance.any(1)]
    teaches = ~one.is_open & np.isin(speakers, with_codes)
    if votes is not None:
        votes = votes[one.utterances]
        signs["vote"] = 4 * np.nan_to_num(votes)
        teaches &= ~np.isnan(votes).any(1)
    logits = sum(
        (BELIEFS.get(name, 0) * sign for name, sign in signs.items()), np.zeros(labels.shape)
    )
    if teaches.any():
        logits = _corrected(logits, signs, labels, np.flatnonzero(teaches))
    for speaker in np.unique(speakers[one.is_open]):
        own = one.is_open & (speakers == speaker)
        seen = coded.by_utterance[is_seen & (material.speakers == speaker)]
        # With nothing coded, the chat model's count is the guess, or else longer texts get more.
        if votes is None:
            guess = np.sqrt(np.diff(material.starts)[one.utterances[own]]).mean() / labels.shape[1]
            guess = min(guess, MOST_GUESSED_SHARE)
        else:
            guess = (votes[own].sum() + 0.1) / (votes[own].size + 0.2)
        logits[own] += shift_to(logits[own], _expected_share(logits[own], seen, guess))
    return expit(logits)


def _expected_share(logits: Table, seen: NDArray[np.bool_], guess: float) -> float:
    """A fit on few codes misjudges how many to expect, so until then plain counting leads."""
    if n_coded := seen.any(1).sum():
        trust = n_coded / (n_coded + UTTERANCES_FOR_TRUST)
        return trust * expit(logits).mean() + (1 - trust) * seen.mean()
    return guess / (len(seen) + 1)  # fewer for each that was read in vain


def _corrected(
    logits: Table, signs: dict[str, Table], labels: NDArray[np.bool_], examples: Numbers
) -> Table:
    truth = labels[examples]
    logits = logits + shift_to(logits[examples], (truth.sum() + 0.5) / (truth.size + 1))
    centred = {name: sign - sign[examples].mean() for name, sign in signs.items()}
    shared = [*centred.values(), np.ones(labels.shape, np.float32)]
    caution = 1 + CODES_FOR_TRUST / (truth.sum() + 1)
    slopes = corrections(
        np.column_stack([sign[examples].ravel() for sign in shared]),
        truth.ravel(),
        logits[examples].ravel(),
        np.append([caution * SHARED_PENALTY] * len(signs), LEVEL_PENALTY),
    )
    for slope, sign in zip(slopes, shared, strict=True):
        logits += slope * sign
    for code in range(labels.shape[1]):
        columns = [sign[:, code] for name, sign in centred.items() if name in OWN_SIGNS]
        own = np.column_stack([*columns, shared[-1][:, 0]])
        penalty = np.full(own.shape[1], OWN_PENALTY)
        logits[:, code] += own @ corrections(
            own[examples], truth[:, code], logits[examples, code], penalty
        )
    return logits


def _signs(
    material: Material,
    features: Features,
    coded: Pass,
    folds: Numbers,
    one: Round,
    scores: Scores,
) -> dict[str, Table]:
    """All that speaks for a code on an utterance, each scaled to about a unit of log odds."""
    parts, whole = scores.sentences, scores.utterances
    counts = np.diff(material.starts)[one.utterances]
    starts, n_sentences = np.cumsum(counts) - counts, counts[:, None]
    n_coded, rate, usual = _base_rates(coded.by_utterance, folds, material.speakers, one)
    rarity, best = 1 / np.sqrt(1 + n_coded), np.maximum.reduceat(parts, starts)
    is_inner = np.array([not material.codes[code].is_leaf for code in coded.codes])
    signs = {
        "rate": logit(rate),
        "usual": logit(usual),
        "rarity": 2 * rarity,
        "inner": is_inner * rarity,
        "best": 4 * best,
        "root": 3 * np.sqrt(best.clip(0)),
        "mean": 4 * np.add.reduceat(parts, starts) / n_sentences,
        "energy": _energy(parts, starts),
        "wins": np.log(np.add.reduceat(softmax(8 * parts, axis=1), starts) + 0.001),
        "best_lead": 4 * np.maximum.reduceat(parts - parts.max(1, keepdims=True), starts),
        "whole": 4 * whole,
        "whole_lead": 4 * (whole - whole.max(1, keepdims=True)),
        "total": whole.clip(0).sum(1, keepdims=True) / (usual * whole.shape[1] + 0.5),
        "scores_if_rare": 4 * (best + whole) * rarity,
        "words": np.log1p(features.n_words[one.utterances])[:, None],
        "sentences": np.log(n_sentences),
    }
    # Some studies' codes turn on meaning, and others' on particular words.
    for name, view in (("meaning", scores.by_meaning), ("wording", scores.by_wording)):
        signs[f"best_by_{name}"] = 4 * np.maximum.reduceat(view, starts) - signs["best"]
        signs[f"energy_by_{name}"] = _energy(view, starts) - signs["energy"]
    for name, likeness in features.likenesses.items():
        signs[name] = 5 * likeness[np.ix_(one.utterances, coded.codes)]
        signs[f"{name}_if_rare"] = 2 * signs[name] * rarity
    return {
        name: np.broadcast_to(sign.astype(np.float32), whole.shape) for name, sign in signs.items()
    }


def _energy(scores: Matrix, starts: Numbers) -> Table:
    """Unlike the best sentence's score, it grows with each sentence that speaks for the code."""
    return np.log(np.add.reduceat(scores.clip(0) ** 2, starts) + 0.003) / 2


def _base_rates(
    labels: NDArray[np.bool_], folds: Numbers, speakers: Numbers, one: Round
) -> tuple[Table, Table, Table]:
    """In the folds that it may see: each code's count, its rate for the speaker, and their mean."""
    counts, rates = np.zeros((2, len(one.utterances), labels.shape[1]))
    usual = np.zeros((len(counts), 1))
    for unseen in np.unique(one.unseen):
        others = (folds & ~unseen) > 0
        counts[one.unseen == unseen] = labels[others].sum(0)
        for speaker in np.unique(speakers):
            seen = labels[others & (speakers == speaker)]
            here = (one.unseen == unseen) & (speakers[one.utterances] == speaker)
            usual[here] = mean = (seen.sum() + 0.1) / (seen.size + seen.shape[1])
            weight = 1 / (mean + 0.02)  # as many utterances as give the usual code about once
            rates[here] = (seen.sum(0) + weight * mean) / (len(seen) + weight)
    return counts, rates, usual
