import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from stand_ins import save_stand_ins
from transformers import AutoModel, AutoModelForSequenceClassification, BertConfig, ElectraConfig

from atwork.errors import AtworkError
from atwork.language import checkpoints, devices, encoders, packed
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
    scores, _ = ours.scorer().score(PAIRS, threads=2)
    stock = CrossEncoder(ours.settings["similarity_model"], local_files_only=True).predict(PAIRS)
    assert np.abs(scores - stock).mean() < 0.003
    alone = [ours.scorer().score([pair], threads=1)[0][0] for pair in PAIRS]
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


@pytest.mark.parametrize("role", ["similarity_model", "embedding_model"])
def test_a_folder_without_its_tokenizer_is_refused(tmp_path, role):
    models = save_stand_ins(tmp_path)
    for path in Path(models[role]).glob("[tv]*"):
        path.unlink()
    with pytest.raises(AtworkError, match="lacks its tokenizer's files"):
        session(tmp_path, models).identity(role)


@pytest.mark.parametrize("lost", ["tokenizer.json", "model-00002-*", "modules.json", "1_Pooling/*"])
def test_half_a_download_is_fetched_again(tmp_path, monkeypatch, lost):
    plain = save_stand_ins(tmp_path)["embedding_model"]
    repository = tmp_path / "hub" / "models--someone--model"
    snapshot = repository / "snapshots" / ("a" * 40)
    SentenceTransformer(plain).save(str(snapshot), create_model_card=False)
    for path in [snapshot / "model.safetensors", *snapshot.glob("vocab.txt")]:
        path.unlink()
    AutoModel.from_pretrained(plain).save_pretrained(snapshot, max_shard_size=8000)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("a" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    assert checkpoints.on_disk("someone/model", "embedding_model").folder == snapshot
    next(snapshot.glob(lost)).unlink()
    assert checkpoints.on_disk("someone/model", "embedding_model") is None


@pytest.mark.parametrize(
    ("pooling", "dense", "options"),
    [
        ("cls", False, {}),
        ("max", False, {}),
        ("mean", True, {}),
        ("mean", False, {"prompts": {"query": "the report is "}, "default_prompt_name": "query"}),
    ],
)
def test_an_embedder_gives_the_librarys_vectors(tmp_path, pooling, dense, options):
    network = modules.Transformer(save_stand_ins(tmp_path)["embedding_model"])
    steps = [network, modules.Pooling(16, pooling), *[modules.Dense(16, 8)] * dense]
    model = SentenceTransformer(modules=steps, **options)
    model.save(str(tmp_path / "own"), create_model_card=False)
    ours = session(tmp_path, {"embedding_model": str(tmp_path / "own")}, precision="float32")
    stock = model.encode(TEXTS, normalize_embeddings=True)
    assert ours.embed(TEXTS) == pytest.approx(stock, abs=1e-5)


@pytest.mark.parametrize("is_packed", [True, False])
def test_deep_vectors_are_the_librarys_and_its_middle_layers(tmp_path, is_packed):
    plain = save_stand_ins(tmp_path)["embedding_model"]
    config = BertConfig.from_pretrained(plain, num_hidden_layers=4)
    (network := AutoModel.from_config(config).eval()).save_pretrained(plain)
    steps = [modules.Transformer(plain), modules.Pooling(16, "mean"), modules.Dense(16, 8)]
    model = SentenceTransformer(modules=steps[: 2 if is_packed else 3])
    model.save(str(tmp_path / "own"), create_model_card=False)
    ours = session(tmp_path, {"embedding_model": str(tmp_path / "own")}, precision="float32")
    for text, row in zip(TEXTS, ours.embed(TEXTS, deep=True), strict=True):
        tokens = model.tokenizer(text, truncation=True, return_tensors="pt")
        states = network(**tokens, output_hidden_states=True).hidden_states[2][0].detach().numpy()
        middle = states.mean(0) + states.max(0) / 2
        last = model.encode(text, normalize_embeddings=True)
        expected = [*last, *[0] * (16 - len(last)), *middle / np.linalg.norm(middle)]
        assert row == pytest.approx(expected, abs=1e-5)


def test_another_pooling_is_another_revision(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    model = SentenceTransformer(save_stand_ins(tmp_path)["embedding_model"])
    model.save(str(first), create_model_card=False)
    config = shutil.copytree(first, second) / "1_Pooling" / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"pooling_mode": "cls"}))
    one, other = (checkpoints.locate(str(path), "embedding_model") for path in (first, second))
    assert one.revision != other.revision


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_cross_encoder_stored_in_float16_loads(tmp_path, precision):
    models = save_stand_ins(tmp_path)
    stock = CrossEncoder(models["similarity_model"]).predict(PAIRS)
    network = AutoModelForSequenceClassification.from_pretrained(models["similarity_model"])
    network.half().save_pretrained(models["similarity_model"])
    scores, _ = session(tmp_path, models, precision=precision).score(PAIRS)
    assert scores == pytest.approx(stock, abs=0.03 if precision == "bfloat16" else 0.003)


def test_a_mac_uses_its_cpu_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert [devices.choose_device(name) for name in ("auto", "mps")] == ["cpu", "mps"]
    with pytest.raises(AtworkError, match="device is cuda, which PyTorch does not find"):
        devices.choose_device("cuda")


def test_batches_for_mps_have_few_shapes_and_the_same_scores(tmp_path, monkeypatch):
    folder = save_stand_ins(tmp_path)["similarity_model"]
    pairs = [("a " * n, "the debt") for n in range(1, 120)]
    model, shapes = CrossEncoder(folder, device="cpu"), set()
    stock = model.predict(pairs)
    monkeypatch.setattr(model, "to", lambda *_: model)  # the CPU stands in for the device
    model.register_forward_pre_hook(lambda _, given: shapes.add(given[0]["input_ids"].shape))
    scores, _ = encoders.PairScorer(model, "mps", "float32").score(pairs, threads=1)
    assert scores == pytest.approx(stock, abs=1e-5)
    assert shapes == {(128, 32), (64, 64), (42, 96), (32, 128)}


@pytest.mark.parametrize("private", ["torch.ops.mkldnn", "torch.cpu._is_avx512_bf16_supported"])
def test_a_pytorch_without_the_private_operators_scores_in_float32(tmp_path, monkeypatch, private):
    models = save_stand_ins(tmp_path)
    stock = CrossEncoder(models["similarity_model"]).predict(PAIRS)
    monkeypatch.setattr(private, None)
    monkeypatch.setattr(packed, "has_fast_bfloat16", packed.has_fast_bfloat16.__wrapped__)
    ours = session(tmp_path, models | {"device": "cpu"})
    assert ours.score(PAIRS)[0] == pytest.approx(stock, abs=1e-5)
    assert ours.precision == "float32"


def test_the_shapes_and_precision_of_cuda_give_the_librarys_scores(tmp_path, monkeypatch):
    folder = save_stand_ins(tmp_path)["similarity_model"]
    pairs = [("a " * (n % 100 + 1), "the debt " * (n % 7 + 1)) for n in range(1200)]
    stock = CrossEncoder(folder, device="cpu").predict(pairs)
    for by_device in (packed.ROW_MULTIPLE, encoders.BATCH_TOKENS, encoders.HEAD_ROWS):
        monkeypatch.setitem(by_device, "cpu", by_device["cuda"])  # the CPU stands in
    scorer, heights = encoders.PairScorer(CrossEncoder(folder, device="cpu"), "cpu", "float16"), []
    scorer.packed.layers[0].key.register_forward_pre_hook(lambda _, x: heights.append(len(x[0])))
    assert scorer.score(pairs, threads=1)[0] == pytest.approx(stock, abs=0.005)
    assert heights == [32768] * 3


def test_a_few_pairs_are_shared_evenly_among_the_threads(stand_ins, tmp_path):
    scorer = session(tmp_path, stand_ins | {"device": "cpu"}).scorer()
    assert scorer._batch_starts(np.array([20, 20, 40, 80]), threads=2).tolist() == [3]
    assert scorer._batch_starts(np.array([20]), threads=8).tolist() == []
