"""Studies made of public coded dialogues, on which none of the estimator's constants was tuned.

A participant is several dialogues. The report is what one side said in them, and the passages are
what the other side said: by code where the set quotes its codes, and otherwise by dialogue.
"""

from itertools import batched
from pathlib import Path

import polars as pl

# Each study's set, its participants, and the dialogues that make one.
SETS = {"reviews": ("disapere", 8, 5), "proofs": ("checkmate", 5, 8), "chats": ("persuasion", 6, 8)}


def held_out_seeds(coding: Path, name: str) -> dict[str, list[dict]]:
    source, n_people, n_dialogues = SETS[name]
    said, codes = (
        pl.read_csv(coding / source / f"{seed}.csv") for seed in ("utterances", "codes")
    )
    replies = said.filter(speaker="assistant").with_columns(code="participant_id")
    if "quote" in codes:
        first_coder = pl.col("coder").fill_null("a") == "a"
        replies = codes.filter(first_coder, speaker="assistant").rename({"quote": "text"})
    groups = list(batched(said["participant_id"].unique().sort(), n_dialogues, strict=False))
    owners = {dialogue: f"p{nth}" for nth in range(n_people) for dialogue in groups[nth]}
    passages, prompts = (
        frame.drop_nulls("text")
        .filter(pl.col("participant_id").is_in(list(owners)))
        .with_columns(pl.col("participant_id").replace(owners))
        .with_row_index("nth", offset=1)
        .with_columns(turn="nth")
        for frame in (replies, said.filter(speaker="user"))
    )
    seeds = {
        "participants": passages.select("participant_id").unique(maintain_order=True),
        "subtasks": passages.select(subtask_id="code", name="code").unique(maintain_order=True),
        "utterances": passages.select("participant_id", "turn", "speaker", "text"),
        "codes": passages.select("participant_id", "turn", "speaker", "code"),
        "reports": prompts.group_by("participant_id", maintain_order=True).agg(
            pl.col("text").str.join("\n\n")
        ),
    }
    return {seed: frame.to_dicts() for seed, frame in seeds.items()}
