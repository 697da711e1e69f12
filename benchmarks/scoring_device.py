"""The best device's scores against float32, and its speed against the stock library's there.

Usage: python benchmarks/scoring_device.py STUDY [PAIRS]

STUDY is any built study. Stock runs in float16 on CUDA, at the best of several batch sizes.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scoring_speed import random_pairs
from sentence_transformers import CrossEncoder
from torch.nn.attention import SDPBackend, sdpa_kernel

from atwork.language.session import Session
from atwork.measures.semantic import SIZES
from atwork.study.settings import Settings

BATCH_SIZES = (64, 256, 1024)
ATTENTION_KERNELS = [
    SDPBackend.CUDNN_ATTENTION,
    SDPBackend.FLASH_ATTENTION,
    SDPBackend.EFFICIENT_ATTENTION,
    SDPBackend.MATH,
]


def pace(score: Callable, pairs: list[tuple[str, str]]) -> float:
    score(pairs[: len(pairs) // 10 + 1])
    started = time.perf_counter()
    score(pairs)
    return len(pairs) / (time.perf_counter() - started)


def main(study: Path, n_pairs: int) -> None:
    session = Session(Settings().model_dump())
    scorer = session.scorer()
    ours = partial(scorer.score, threads=session.threads)
    for size in SIZES:
        pairs, _ = random_pairs(study, size, n_pairs)
        stock = CrossEncoder(session.settings["similarity_model"], device=scorer.device).float()
        scores, _ = ours(pairs)
        errors = np.abs(scores - stock.predict(pairs))
        alone = np.abs(ours(pairs[:1])[0] - scores[0]).item()
        if scorer.device == "cuda":
            stock.half()
        with sdpa_kernel(ATTENTION_KERNELS):  # of which atwork turns some off
            best = max(pace(partial(stock.predict, batch_size=n), pairs) for n in BATCH_SIZES)
        print(
            f"{size} words, {scorer.device}, {session.precision}: {pace(ours, pairs) / best:.2f} "
            f"times stock's {best:,.1f} pairs a second; mean error {errors.mean():.5f}, "
            f"largest {errors.max():.5f}; a pair scored alone differs by {alone:.1g}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 8000)
