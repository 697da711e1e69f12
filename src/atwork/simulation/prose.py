"""Invented sentences, varied enough that a cache of chunk pairs gains nothing from them."""

import random
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Claim:
    text: str
    paraphrase: str


def _fill(frames: Sequence[str], topic: str, rng: random.Random) -> list[str]:
    values = {"topic": topic.lower(), "rate": f"{rng.uniform(1, 40):.1f}%"}
    for slot in ("amount", "amount2"):
        values[slot] = rng.choice(
            [f"${rng.randint(1100, 99_999):,}", f"${rng.uniform(1, 900):.2f} million"]
        )
    for slot in re.findall(r"{(\w+)}", frames[0].lower()):
        if slot not in values:
            values[slot] = rng.choice(PHRASES["slots"][slot])
    values |= {slot.capitalize(): value[0].upper() + value[1:] for slot, value in values.items()}
    return [frame.format_map(values) for frame in frames]


def claim(topic: str, rng: random.Random) -> Claim:
    return Claim(*_fill(rng.choice(PHRASES["claims"]), topic, rng))


def own_sentence(topic: str, rng: random.Random) -> str:
    return _fill((rng.choice(PHRASES["own"]),), topic, rng)[0]


def prompt(topic: str, rng: random.Random) -> str:
    return _fill((rng.choice(PHRASES["prompts"]),), topic, rng)[0]
