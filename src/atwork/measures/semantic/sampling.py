"""Which pairs an estimate scores.

Each topic has an endless, evenly spread sequence of pairs, and scores as much of its start
as the budget buys. More effort therefore keeps every pair that less effort scored.
"""

import numpy as np

from atwork.measures.semantic import SIZES
from atwork.measures.semantic.aggregation import Floats, Indices
from atwork.measures.semantic.layout import ParticipantChunks

# Budgets count the words in the scored pairs, at an effort of 1.
WORDS_PER_TOPIC = 1300
WORDS_PER_PARTICIPANT = 16_000
# Short topics differ less from one another, so telling them apart takes more pairs.
SHORT_TOPIC_WORDS, SHORT_TOPIC_CHUNKS = 4400, 20
# A topic that would need a longer sequence is scored in full.
MAX_PAIRS = 4000
# The 100-word score is half of every cell, and more for short passages.
SIZE_CYCLE = (100, 100, 20, 100, 50)
# Topics share this many report chunks per size, so that those chunks' effects are well known.
PANEL = 55
GOLDEN, SILVER = (5**0.5 - 1) / 2, 2**0.5 - 1


def topic_budgets(participant: ParticipantChunks, effort: float) -> list[float]:
    chunks = np.array(
        [len(participant.passages.numbers(SIZES[0], texts)) for texts in participant.topics]
    )
    extra = SHORT_TOPIC_WORDS * np.exp(-chunks / SHORT_TOPIC_CHUNKS)
    return list(effort * (WORDS_PER_TOPIC + WORDS_PER_PARTICIPANT / len(chunks) + extra))


def sample(
    participant: ParticipantChunks, influence: Floats, topic: int, budget: float, seed: int
) -> Indices | None:
    """Rows of (report chunk, passage chunk), or None if the budget calls for all pairs."""
    texts, report, passages = participant.topics[topic], participant.report, participant.passages
    if participant.all_pairs_words(texts) <= budget:
        return None
    sizes = np.resize(SIZE_CYCLE, MAX_PAIRS)
    pairs = np.empty((MAX_PAIRS, 2), dtype=np.intp)
    for size in set(SIZE_CYCLE):
        report_start, passage_start = np.random.default_rng([seed, size]).random(2)
        nth = np.arange((sizes == size).sum())
        seat = np.where(nth < PANEL, (nth + int(topic * GOLDEN % 1 * PANEL)) % PANEL, nth)
        rows, columns = report.numbers(size), passages.numbers(size, texts)
        shares = np.cumsum(influence[columns])
        along_report = (report_start + seat * GOLDEN) % 1
        along_passages = (passage_start + nth * SILVER) % 1
        pairs[sizes == size, 0] = rows[(along_report * len(rows)).astype(int)]
        pairs[sizes == size, 1] = columns[np.searchsorted(shares, along_passages * shares[-1])]
    _, firsts = np.unique(pairs[:, 0] * len(passages.words) + pairs[:, 1], return_index=True)
    pairs = pairs[np.sort(firsts)]
    spent = np.cumsum(report.n_words[pairs[:, 0]] + passages.n_words[pairs[:, 1]])
    return pairs[: np.searchsorted(spent, budget) + 1] if spent[-1] > budget else None
