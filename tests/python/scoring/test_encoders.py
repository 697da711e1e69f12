from pathlib import Path

import numpy as np
import pytest
from sentence_transformers import CrossEncoder, SentenceTransformer
from stand_ins import save_stand_ins
from transformers import BertConfig, ElectraConfig

from atwork.errors import AtworkError
from atwork.language.session import Session
from atwork.study.settings import Settings

TEXTS = [
    "The rate of growth is in the report.",
    "Debt",
    "a b c " * 9,
    "The value of the debt fell.",
]
PAIRS = [(first, second) for first in TEXTS for second in TEXTS]


def session(tmp_path, models, **options):
    return Session(Settings(cache_dir=str(tmp_path), **models).model_dump(), **options)


def test_the_default_models_agree_with_the_library_in_any_batch(tmp_path):
    ours = session(tmp_path, {})
    scores = ours.scorer().score(PAIRS, threads=2)
    stock = CrossEncoder(ours.settings["similarity_model"], local_files_only=True).predict(PAIRS)
    assert np.abs(scores - stock).mean() < 0.003
    alone = [ours.scorer().score([pair], threads=1)[0] for pair in PAIRS]
    assert alone == pytest.approx(scores, abs=1e-6)
    vectors = ours.embed(TEXTS)
    stock = SentenceTransformer(ours.settings["embedding_model"], local_files_only=True).encode(
        TEXTS
    )
    assert (vectors * stock).sum(axis=1).min() > 0.999


@pytest.mark.parametrize("config", [BertConfig, ElectraConfig])
def test_other_architectures_agree_in_float32(tmp_path, config):
    models = save_stand_ins(tmp_path, config=config)
    ours = session(tmp_path, models, precision="float32")
    assert ours.score(PAIRS)[0] == pytest.approx(
        CrossEncoder(models["similarity_model"]).predict(PAIRS), abs=1e-5
    )
    stock = SentenceTransformer(models["embedding_model"]).encode(TEXTS, normalize_embeddings=True)
    assert ours.embed(TEXTS) == pytest.approx(stock, abs=1e-5)


def test_unsuitable_models_are_refused(tmp_path):
    models = save_stand_ins(tmp_path, num_labels=3)
    for folder in models.values():
        with pytest.raises(AtworkError, match="not a cross-encoder that gives one similarity"):
            session(tmp_path, {"similarity_model": folder}).score(PAIRS)


def test_changed_weights_are_another_revision_and_damage_is_named(tmp_path):
    models = save_stand_ins(tmp_path)
    session(tmp_path, models).score(PAIRS)
    (Path(models["similarity_model"]) / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(AtworkError, match="cannot be loaded"):
        session(tmp_path, models).score(PAIRS)
