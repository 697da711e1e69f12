"""Simulate people who consult a model, write a report and are graded."""

import csv
import json
import random
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import takewhile
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np

from atwork.simulation import prose
from atwork.simulation.decomposition import Subtask, dependencies, subtasks
from atwork.study.seeds import LAYOUTS

# Log odds of a higher output_quality. Reuse runs from 0 (ignored) to 1 (all of it taken).
TRUE_EFFECTS = {"in_transcript": 0.3, "reuse": 2.0, "scattered_response": -0.9}
CUTPOINTS = (-3.0, -1.8, -0.6, 0.8, 2.4)
INTERCEPT_SD, MENTION_SLOPE_SD, REUSE_SLOPE_SD = 1.1, 0.6, 1.4
SENTENCE_WORDS = 21
UNUSED_FROM = ("sent_at", "task", "blind")  # the first column of a seed that is left out
CODEBOOK = (("NEXT", "Model suggests next steps"), ("SOURCE", "Person asks for sources"))


@dataclass(frozen=True)
class Size:
    """Means per participant."""

    participants: int
    subtasks: int
    quotes: int  # per subtask
    quote_words: int
    report_words: int
    spread: float  # the log-scale standard deviation of how much people write


SIZES = {
    "example": Size(18, subtasks=9, quotes=1, quote_words=22, report_words=70, spread=0.15),
    "paper": Size(34, subtasks=27, quotes=7, quote_words=103, report_words=3235, spread=0.8),
}

Tables = dict[str, list[tuple[Any, ...]]]


def write_study(folder: Path, size: Size, seed: int) -> None:
    tree = subtasks()
    tables: Tables = defaultdict(list)
    tables["subtasks"] = [(*subtask, None) for subtask in tree]
    tables["dependencies"] += dependencies(tree)
    tables["codebook"] = [(*code, None) for code in CODEBOOK]
    leaves = [subtask for subtask in tree if subtask.subtask_id.count(".") == 2]
    talk, writing = _volumes(size, random.Random(seed))
    for number in range(size.participants):
        person = _Person(f"S{number + 1:03}", random.Random(f"{seed} {number}"), tables)
        cohort = "synthetic_a" if 2 * number < size.participants else "synthetic_b"
        tables["participants"].append((person.id, cohort, None, person.rng.randint(1, 25)))
        person.consult(leaves, size, talk[number], double_coded=number % 3 == 0)
        person.write(leaves, size.report_words * writing[number])
        person.be_graded(leaves)
    for name in (
        "participants",
        "utterances",
        "subtasks",
        "dependencies",
        "codebook",
        "codes",
        "reports",
        "grades",
    ):
        header = LAYOUTS[name].columns + ("years_experience",) * (name == "participants")
        header = tuple(takewhile(lambda column: column not in UNUSED_FROM, header))
        with (folder / "seeds" / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *tables[name]])
    truth = {"synthetic": True, "seed": seed, "size": asdict(size), "true_effects": TRUE_EFFECTS}
    (folder / "seeds" / "synthetic.json").write_text(json.dumps(truth, indent=2) + "\n", "utf-8")


def _volumes(size: Size, rng: random.Random) -> list[list[float]]:
    """How much each person talks and writes: log-normal quantiles with mean 1, shuffled."""
    quantiles = [
        NormalDist().inv_cdf((nth + 0.5) / size.participants) for nth in range(size.participants)
    ]
    volumes = np.exp(size.spread * np.array(quantiles))
    scaled = (volumes / volumes.mean()).tolist()
    return [rng.sample(scaled, len(scaled)) for _ in ("talk", "writing")]


class _Person:
    def __init__(self, participant_id: str, rng: random.Random, tables: Tables) -> None:
        self.id, self.rng, self.tables = participant_id, rng, tables
        self.claims: dict[Subtask, list[prose.Claim]] = defaultdict(list)
        self.scattered: dict[Subtask, list[bool]] = defaultdict(list)
        self.reuse: dict[Subtask, float] = {}

    def consult(self, leaves: list[Subtask], size: Size, volume: float, double_coded: bool) -> None:
        rng = self.rng
        n_topics = min(
            len(leaves), max(2, round(size.subtasks * volume**0.4 * np.exp(0.12 * size.spread**2)))
        )
        # People work in runs of neighbouring subtasks.
        nearness = [rng.random() for _ in leaves]
        topics = sorted(sorted(range(len(leaves)), key=lambda leaf: nearness[leaf // 3])[:n_topics])
        n_quotes = max(n_topics, round(size.subtasks * size.quotes * volume))
        queue = [leaves[topic] for topic in topics + rng.choices(topics, k=n_quotes - n_topics)]
        queue[:] = sorted(queue, key=lambda leaf: leaves.index(leaf) + rng.gauss(0, size.quotes))
        turn = 0
        while queue:
            turn += 1
            scattered = rng.random() < 0.4
            count = min(len(queue), rng.randint(1, 3 + size.quotes) + scattered)
            answered = [
                queue.pop(rng.randrange(len(queue)) if scattered and nth else 0)
                for nth in range(count)
            ]
            asked = [answered[0], *([rng.choice(queue)] if queue and rng.random() < 0.2 else [])]
            phases = {leaf.subtask_id[0] for leaf in answered}
            for leaf in answered:
                self.scattered[leaf].append(len(phases) > 1)
            questions = [(leaf.subtask_id, prose.prompt(leaf.name, rng)) for leaf in asked]
            answers = [
                (leaf.subtask_id, self._passage(leaf, size.quote_words)) for leaf in answered
            ]
            if rng.random() < 0.15:
                questions.append(("SOURCE", "Please cite your sources."))
            if rng.random() < 0.3:
                answers.append(
                    ("NEXT", f"Next you might turn to {rng.choice(leaves).name.lower()}.")
                )
            self._utter(turn, "user", questions, double_coded)
            self._utter(turn, "assistant", answers, double_coded)

    def _passage(self, leaf: Subtask, words: int) -> str:
        count = max(1, round(words / SENTENCE_WORDS * self.rng.lognormvariate(-0.125, 0.5)))
        claims = [prose.claim(leaf.name, self.rng) for _ in range(count)]
        self.claims[leaf] += claims
        return " ".join(claim.text for claim in claims)

    def _utter(
        self, turn: int, speaker: str, parts: list[tuple[str, str]], double_coded: bool
    ) -> None:
        text = "\n\n".join(quote for _, quote in parts)
        self.tables["utterances"].append((self.id, turn, speaker, text, "1"))
        for code, quote in parts:
            coders = self.rng.choices(["AB", "A", "B"], [8, 1, 1])[0] if double_coded else "A"
            self.tables["codes"] += [
                (self.id, turn, speaker, code, f"synthetic_coder_{coder}", quote, None)
                for coder in coders
            ]

    def write(self, leaves: list[Subtask], words: float) -> None:
        rng, reliance = self.rng, self.rng.uniform(0.25, 0.8)
        used = [leaf for leaf in self.claims if rng.random() < reliance]
        room = max(1.0, reliance * words / SENTENCE_WORDS / max(len(used), 1))
        sentences = []
        for leaf in used:
            copies, self.reuse[leaf] = rng.random() < 0.6, rng.uniform(0.5, 1)
            count = min(len(self.claims[leaf]), round(room * self.reuse[leaf] / 0.75))
            taken = rng.sample(self.claims[leaf], count)
            sentences += [(leaf, claim.text if copies else claim.paraphrase) for claim in taken]
        written = sum(len(sentence.split()) for _, sentence in sentences)
        while written < words:
            leaf = rng.choice(leaves)
            sentences.append((leaf, prose.own_sentence(leaf.name, rng)))
            written += len(sentences[-1][1].split())
        paragraphs = defaultdict(list)
        for leaf, sentence in sorted(sentences, key=lambda entry: entry[0].subtask_id):
            paragraphs[leaf.parent_id].append(sentence)
        text = "\n\n".join(map(" ".join, paragraphs.values()))
        self.tables["reports"].append((self.id, text, "synthetic valuation"))

    def be_graded(self, leaves: list[Subtask]) -> None:
        rng = self.rng
        skill = rng.gauss(0, INTERCEPT_SD)
        mention_slope = rng.gauss(TRUE_EFFECTS["in_transcript"], MENTION_SLOPE_SD)
        reuse_slope = rng.gauss(TRUE_EFFECTS["reuse"], REUSE_SLOPE_SD)
        for leaf in leaves:
            latent = skill + np.log((chance := rng.uniform(1e-9, 1)) / (1 - chance))
            if leaf in self.claims:
                latent += mention_slope + reuse_slope * self.reuse.get(leaf, 0)
                latent += TRUE_EFFECTS["scattered_response"] * np.mean(self.scattered[leaf])
            completeness = (
                rng.randint(1, 5) if rng.random() < (0.95 if leaf in self.claims else 0.7) else 0
            )
            for grader in "12"[: 1 + (rng.random() < 0.15)]:
                quality = int(np.searchsorted(CUTPOINTS, latent + rng.gauss(0, 0.4)))
                judged = (quality, 5 - quality, int(quality >= 3)) if completeness else (None,) * 3
                self.tables["grades"].append(
                    (
                        self.id,
                        leaf.subtask_id,
                        completeness,
                        judged[0],
                        f"synthetic_grader_{grader}",
                        *judged[1:],
                        None,
                    )
                )
