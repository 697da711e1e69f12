"""Sentences and utterances as numbers. Nothing here depends on how they were coded."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from atwork.coding.embeddings import Embeddings, Matrix
from atwork.coding.material import Material

TOKEN = r"[^\W_]+|[^\w\s]"
OPENING = "¶ "  # so that a sentence's first word is also a pair of words
NONE = -1

Numbers = NDArray[np.intp]


class Part(NamedTuple):
    """Some features, as the row of `table` that each item points at, which saves copies."""

    name: str
    table: Any  # dense or sparse
    pointers: Numbers
    of_codes: Any = None  # the same features of each code's wording, if it has them

    def take(self, items: Numbers) -> Any:
        pointers = self.pointers[items]
        rows = self.table[pointers]
        if (pointers == NONE).any():
            rows[pointers == NONE] = 0
        return rows


class Level(NamedTuple):
    """All sentences, or all utterances."""

    parts: list[Part]
    utterances: Numbers
    speakers: Numbers


class Features(NamedTuple):
    sentences: Level
    utterances: Level
    n_words: NDArray[np.int64]  # of each utterance
    likenesses: dict[str, Matrix]  # of each utterance's likest sentence to each code
    likeness: Matrix  # their sum, for each sentence


def describe(material: Material, embeddings: Embeddings) -> Features:
    texts = [text for utterance in material.utterances for text in utterance.sentences]
    starts, counts = material.starts[:-1], np.diff(material.starts)
    each, owners = np.arange(len(texts)), np.repeat(np.arange(len(counts)), counts)
    lengths = np.array([len(text.split()) for text in texts])
    n_words = np.add.reduceat(lengths, starts)
    pool = sparse.csr_array((np.sqrt(lengths + 1, dtype=np.float32), (owners, each)))

    groups = texts, [code.wording for code in material.codes], [c.name for c in material.codes]
    words, letters = _terms(groups)
    (said, middle), (wordings, _), (names, _) = (np.hsplit(table, 2) for table in embeddings)
    # A middle layer's vectors all point much the same way, until their mean is taken off.
    form = [normalize(middle - middle.mean(0)), None]  # a description's form is no example's
    content: dict[str, list[Any]] = {
        "meaning": [said, wordings],
        "form": form,
        "words": words,
        "letters": letters,
    }
    pooled = {name: normalize(pool @ tables[0]) for name, tables in content.items()}
    whole, every = pooled["meaning"], np.arange(len(counts))

    people = material.people
    before, after = _neighbours(people, -1), _neighbours(people, 1)
    step = every - np.searchsorted(people, people)
    position = np.hstack(
        [_near(np.log1p(step), 6, 0.5), _near((step + 0.5) / np.bincount(people)[people])]
    )
    echoes = np.hstack(
        [
            _near((whole * whole[earlier]).sum(1) * (earlier != NONE))
            for earlier in (before, _neighbours(people, -2))
        ]
    )
    of_utterances = [
        *(Part(name, pooled[name], every, content[name][1]) for name in content),
        Part("whole", whole, before),
        Part("after", whole, after),
        Part("position", position, every),
        Part("shape", np.hstack([_near(np.log1p(n_words), 8, 0.7), echoes]), every),
    ]
    of_sentences = [
        *(Part(name, tables[0], each, tables[1]) for name, tables in content.items()),
        Part("before", said, _neighbours(people[owners], -1)),
        Part("after", said, _neighbours(people[owners], 1)),
        Part("whole", whole, owners),
        Part("replied_to", whole, before[owners]),
        Part("position", position, owners),
        Part("position", _near((each - starts[owners] + 0.5) / counts[owners]), each),
        Part("shape", _near(np.log1p(lengths), 8, 0.7), each),
        Part("shape", echoes, owners),
    ]
    likenesses = {
        "meaning_of_wording": _centred(said @ wordings.T),
        "meaning_of_name": _centred(said @ names.T),
        "letters_of_wording": _centred((letters[0] @ letters[1].T).toarray()),
        "letters_of_name": _centred((letters[0] @ letters[2].T).toarray()),
        "share_of_name": _centred((letters[0].sign() @ letters[2].power(2).T).toarray()) * 0.4,
    }
    return Features(
        Level(of_sentences, owners, material.speakers[owners]),
        Level(of_utterances, every, material.speakers),
        n_words,
        {name: np.maximum.reduceat(table, starts) for name, table in likenesses.items()},
        np.sum(list(likenesses.values()), axis=0),
    )


def _terms(groups: Sequence[list[str]]) -> list[list[Any]]:
    """Each group's TF-IDF of words and their pairs, and of the runs of letters within words."""
    texts = [OPENING + text for group in groups for text in group]
    counter = CountVectorizer(token_pattern=TOKEN, ngram_range=(1, 2), dtype=np.float32)
    words = counter.fit_transform(texts)
    terms = counter.get_feature_names_out()
    singles = [number for number, term in enumerate(terms) if " " not in term]
    # Spelling each distinct word once is many times quicker than spelling every text.
    speller = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32)
    letters = words[:, singles] @ speller.fit_transform(terms[singles])
    ends = np.cumsum([len(group) for group in groups])
    tables = []
    for counts in (words, letters):
        repeated = counts[:, np.flatnonzero(counts.getnnz(axis=0) > 1)]
        weighting = TfidfTransformer(sublinear_tf=True).fit(repeated)
        weighting.idf_ = np.sqrt(weighting.idf_)  # small words often show what a sentence does
        table = weighting.transform(repeated)
        tables.append([table[end - len(g) : end] for g, end in zip(groups, ends, strict=True)])
    return tables


def _neighbours(people: Numbers, offset: int) -> Numbers:
    places = np.arange(len(people)) + offset
    within = np.clip(places, 0, len(people) - 1)
    return np.where((places == within) & (people[within] == people), places, NONE)


def _near(values: NDArray[Any], highest: float = 1, width: float = 0.2) -> Matrix:
    """Overlapping bins, so that two rows are alike if their values are near."""
    centres = np.arange(0, highest + width / 2, width)
    return normalize(np.exp(-0.5 * ((values[:, None] - centres) / width) ** 2)).astype(np.float32)


def _centred(likeness: Matrix) -> Matrix:
    """Some codes are like every sentence, and some sentences are like every code."""
    likeness = likeness - likeness.mean(0)
    return likeness - likeness.sum(1, keepdims=True) / (likeness.shape[1] + 1)
