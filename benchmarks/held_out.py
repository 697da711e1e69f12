"""A one-person study cut from the paper's own prose, kept apart from all tuning.

The report is 3,000 consecutive words. Passages are runs of one to three sentences from the
whole paper, so a few stand in the report, some are on its topic, and the rest are not.
"""

import random
import re
from pathlib import Path

REPORT_WORDS = 3000
SUBTASKS = 26


def held_out_texts(paper: Path) -> tuple[list[list[str]], str]:
    """Each subtask's passages, and the report."""
    lines = paper.read_text(encoding="utf-8").splitlines()
    prose = " ".join(line for line in lines if len(line.split()) > 60 and "$" not in line)
    sentences = [part for part in re.split(r"(?<=\.)\s+", prose) if 5 < len(part.split()) < 45]
    rng = random.Random(11)

    def passage() -> str:
        start = rng.randrange(len(sentences) - 3)
        return " ".join(sentences[start : start + rng.choice([1, 1, 1, 2, 3])])

    passages = [[passage() for _ in range(rng.choice([1, 1, 1, 2]))] for _ in range(SUBTASKS)]
    return passages, " ".join(prose.split()[6000 : 6000 + REPORT_WORDS])
