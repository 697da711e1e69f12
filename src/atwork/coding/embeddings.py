"""The material's vectors, kept in the study's cache. The model loads only if some are missing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from atwork.coding.material import Material
from atwork.language.checkpoints import locate
from atwork.language.session import Session
from atwork.study.cache import digest

ROLE = "embedding_model"
STORED = "<f2"

Matrix = NDArray[np.float32]


class Embeddings(NamedTuple):
    """The first half of a row is the model's vector, and the second is from its middle layer."""

    sentences: Matrix
    wordings: Matrix  # each code's name and description
    names: Matrix


def embed_material(material: Material, session: Session) -> Embeddings:
    session.revisions[ROLE] = locate(session.settings[ROLE], ROLE).revision
    parts = []
    with tqdm(desc="Sentences", total=material.starts[-1], disable=None, leave=False) as bar:
        for person, said in groupby(material.utterances, lambda one: one.place.participant_id):
            groups = [utterance.sentences for utterance in said]
            parts.append(_embed(groups, replace(session, participant=person)))
            bar.update(len(parts[-1]))
    codes = _embed([[code.wording, code.name] for code in material.codes], session)
    return Embeddings(np.concatenate(parts), codes[0::2], codes[1::2])


def _embed(groups: Sequence[list[str]], session: Session) -> Matrix:
    """An entry for each group of texts.

    The key has the participant, so that what two people both said is erased with each. It lacks
    the precision, which takes seconds to find out and moves a vector very little.
    """
    keys = [digest("deep", session.revisions[ROLE], session.participant, g) for g in groups]
    known = session.cache.get_many(keys)
    if missing := {key: group for key, group in zip(keys, groups, strict=True) if key not in known}:
        vectors = session.embed([text for group in missing.values() for text in group], deep=True)
        parts = np.split(vectors.astype(STORED), np.cumsum(list(map(len, missing.values())))[:-1])
        fresh = {key: part.tobytes() for key, part in zip(missing, parts, strict=True)}
        session.cache.put_many(fresh)
        known |= fresh
    stored = np.frombuffer(b"".join(map(known.__getitem__, keys)), STORED)
    return stored.reshape(sum(map(len, groups)), -1).astype(np.float32)
