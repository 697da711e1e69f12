"""Sentences and utterances as numbers. Nothing here depends on how they were coded."""

from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from atwork.coding.embeddings import Embeddings, Matrix
from atwork.coding.material import Material
from atwork.cores import in_threads

TOKEN = r"[^\W_]+|[^\w\s]"
OPENING = "¶ "  # so that a sentence's first word is also a pair of words
RUN_LENGTHS = (3, 4, 5)
PRESENCE = 0.4  # puts the share of a name's letters on the scale of the other likenesses
NONE = -1

Numbers = NDArray[np.intp]


class Part(NamedTuple):
    """Some features, as the row of `table` that each item points at, which saves copies."""

    name: str
    table: Any  # dense or sparse
    pointers: Numbers
    of_codes: Any = None  # the same features of each code's wording, if it has them
    weight: float = 1.0  # among the parts of its name

    def times(self, items: Numbers, slopes: Matrix) -> Matrix:
        rows, places = np.unique(self.pointers[items], return_inverse=True)
        products = self.table[rows] @ slopes
        products[rows == NONE] = 0
        return products[places]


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

    of_codes = [code.wording for code in material.codes], [code.name for code in material.codes]
    words, letters = _terms(texts, *of_codes)
    (said, middle), (wordings, _), (names, _) = (np.hsplit(table, 2) for table in embeddings)
    likenesses = _likenesses([said, wordings, names], letters)
    # A middle layer's vectors all point much the same way, until their mean is taken off.
    form = _unit(middle - middle.mean(0))
    content: dict[str, list[Any]] = {
        "meaning": [said, wordings],
        "form": [form, None],  # a description's form is no example's
        "words": words,
        "letters": letters,
    }
    pooled = {name: _unit(pool @ tables[0]) for name, tables in content.items()}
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
        Part("context", whole, before, weight=0.1),
        Part("context", whole, after, weight=0.03),
        Part("context", position, every, weight=0.1),
        Part("shape", np.hstack([_near(np.log1p(n_words), 8, 0.7), echoes]), every),
    ]
    of_sentences = [
        *(Part(name, tables[0], each, tables[1]) for name, tables in content.items()),
        Part("context", said, _neighbours(people[owners], -1), weight=0.2),
        Part("context", said, _neighbours(people[owners], 1), weight=0.03),
        Part("context", whole, owners, weight=0.1),
        Part("context", whole, before[owners], weight=0.05),
        Part("context", position, owners, weight=0.1),
        Part("context", _near((each - starts[owners] + 0.5) / counts[owners]), each, weight=0.1),
        Part("shape", _near(np.log1p(lengths), 8, 0.7), each),
        Part("shape", echoes, owners),
    ]
    return Features(
        Level(of_sentences, owners, material.speakers[owners]),
        Level(of_utterances, every, material.speakers),
        n_words,
        {name: np.maximum.reduceat(table, starts) for name, table in likenesses.items()},
        reduce(np.add, likenesses.values()),
    )


def _terms(*groups: list[str]) -> list[list[Any]]:
    """Each group's TF-IDF of words and their pairs, and of the runs of letters within words."""
    texts = pl.Series([OPENING + text for group in groups for text in group])
    tokens = texts.str.to_lowercase().str.extract_all(TOKEN)
    singles, terms = _count(tokens)
    pairs, _ = _count(tokens.list.eval((pl.element().shift() + " " + pl.element()).drop_nulls()))
    # Spelling each distinct word once is many times quicker than spelling every text.
    spellings, _ = _count(pl.Series([_runs(f" {term} ") for term in terms]))
    ends = np.cumsum([0, *map(len, groups)])
    tables = in_threads(_weigh, zip([sparse.hstack([singles, pairs], "csr"), singles @ spellings]))
    return [[table[start:end] for start, end in pairwise(ends)] for table in tables]


def _runs(word: str) -> list[str]:
    return [word[at : at + size] for size in RUN_LENGTHS for at in range(len(word) - size + 1)]


def _count(lists: pl.Series) -> tuple[Any, pl.Series]:
    """How often each list has each term, and the terms. Scikit-learn takes seconds longer."""
    rows = np.repeat(np.arange(len(lists), dtype=np.int32), lists.list.len())
    flat = lists.explode().drop_nulls()
    terms = flat.unique().sort()
    columns = flat.cast(pl.Enum(terms)).to_physical().to_numpy().astype(np.int32)
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns)), (len(lists), len(terms))), terms


def _weigh(counts: Any) -> Any:
    """Rarity counts by its root only, since small words often show what a sentence does."""
    n_texts = np.bincount(counts.indices)
    rarity = np.sqrt(1 + np.log((counts.shape[0] + 1) / (n_texts + 1)), dtype=np.float32)
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    return _unit(counts[:, np.flatnonzero(n_texts > 1)])


def _unit(table: Any) -> Any:
    """Scale each row to a length of 1, in place."""
    if not sparse.issparse(table):
        table /= np.linalg.norm(table, axis=1, keepdims=True).clip(1e-12)
        return table
    lengths = np.sqrt(_with_values(table, table.data**2).sum(1))
    table.data /= lengths.repeat(np.diff(table.indptr))
    return table


def _with_values(table: Any, values: Matrix) -> Any:
    """SciPy's own `power` and `sign` would first sort every row."""
    return sparse.csr_array((values, table.indices, table.indptr), table.shape)


def _neighbours(people: Numbers, offset: int) -> Numbers:
    places = np.arange(len(people)) + offset
    within = np.clip(places, 0, len(people) - 1)
    return np.where((places == within) & (people[within] == people), places, NONE)


def _near(values: NDArray[Any], highest: float = 1, width: float = 0.2) -> Matrix:
    """Overlapping bins, so that two rows are alike if their values are near."""
    centres = np.arange(0, highest + width / 2, width)
    return _unit(np.exp(-0.5 * ((values[:, None] - centres) / width) ** 2)).astype(np.float32)


def _likenesses(meanings: list[Matrix], letters: list[Any]) -> dict[str, Matrix]:
    """Each list has a table for the sentences, for the codes' wordings, and for their names."""
    present = _with_values(letters[0], np.full_like(letters[0].data, PRESENCE))
    compared = {
        "meaning_of_wording": (meanings[0], meanings[1]),
        "meaning_of_name": (meanings[0], meanings[2]),
        "letters_of_wording": (letters[0], letters[1]),
        "letters_of_name": (letters[0], letters[2]),
        "share_of_name": (present, letters[2].power(2)),
    }
    return dict(zip(compared, in_threads(_likeness, compared.values()), strict=True))


def _likeness(sentences: Any, codes: Any) -> Matrix:
    """Some codes are like every sentence, and some sentences are like every code."""
    likeness = sentences @ codes.T
    likeness = likeness.toarray() if sparse.issparse(likeness) else likeness
    likeness -= likeness.mean(0)
    return likeness - likeness.sum(1, keepdims=True) / (likeness.shape[1] + 1)
