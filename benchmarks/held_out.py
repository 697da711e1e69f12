"""A small study cut from pages of this manual, on which the estimator was never tuned.

The lines are those that were added between two commits, after its constants had been chosen.
"""

import random
import re
import subprocess

from harness import CHECKOUT

PAGES = [f"docs/{name}.md" for name in ("suggestions", "model-labels", "coding")]
PEOPLE, SUBTASKS, REPORT_WORDS = 3, 8, 170


def sentences() -> list[str]:
    command = ["git", "diff", "77f2b6f", "f343a86", "--", *PAGES]
    lines = subprocess.check_output(command, cwd=CHECKOUT, encoding="utf-8").splitlines()
    added = " ".join(line[1:] for line in lines if re.match(r"\+(?!\+\+|\||#)", line))
    found = re.split(r"(?<=\.) ", " ".join(added.split()))
    return [sentence for sentence in found if 4 < len(sentence.split()) < 40]


def held_out_seeds() -> dict[str, list[dict]]:
    """Each passage is one to three sentences, which may stand in the report."""
    prose, rng = sentences(), random.Random(0)
    seeds: dict[str, list[dict]] = {
        "participants": [],
        "reports": [],
        "utterances": [],
        "codes": [],
    }
    for nth in range(PEOPLE):
        own = prose[nth * len(prose) // PEOPLE : (nth + 1) * len(prose) // PEOPLE]
        person, report = {"participant_id": f"p{nth}"}, " ".join(own[5:]).split()[:REPORT_WORDS]
        seeds["participants"].append(person)
        seeds["reports"].append(person | {"text": " ".join(report)})
        for subtask in range(SUBTASKS):
            passage = own[rng.randrange(len(own) - 3) :][: rng.choice([1, 1, 2, 3])]
            reply = person | {"turn": subtask + 1, "speaker": "assistant"}
            seeds["utterances"].append(reply | {"text": " ".join(passage)})
            seeds["codes"].append(reply | {"code": f"s{subtask}"})
    subtasks = [
        {"subtask_id": f"s{nth}", "parent_id": "", "name": f"Part {nth}"} for nth in range(SUBTASKS)
    ]
    return seeds | {"subtasks": subtasks}
