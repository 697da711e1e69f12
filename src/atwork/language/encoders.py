"""The cross-encoder and the embedder, loaded and run in batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.util import batch_to_device
from torch.nn.functional import normalize, pad

from atwork.errors import AtworkError
from atwork.language import packed
from atwork.language.checkpoints import NOT_A_SCORER, Checkpoint, locate
from atwork.language.packed import Tokens

BATCH_TOKENS = {"cpu": 1024, "cuda": 32768, "mps": 4096}
MAX_THREADS = 16
# MPS keeps a compiled graph for each shape of input, so batches are padded to a few shapes.
MPS_STEP = 32

# A cluster's worker runs several participants at once, and a tokenizer is not thread-safe.
ONE_AT_A_TIME = Lock()


class _Encoder(ABC):
    """Runs a plain BERT-style model packed, and any other through the library's own steps."""

    def __init__(self, model: Any, device: str, precision: str, is_plain: bool) -> None:
        self.model, self.device, self.network = model.eval(), device, model[0].auto_model
        self.tokenizer, self.token_limit = model.tokenizer, model.max_seq_length
        self.prompt = model.prompts.get(model.default_prompt_name) or None
        self.packed = None
        is_plain = is_plain and not self.prompt and not model[0].processing_kwargs
        if device == "cpu" and is_plain and packed.supports(self.network):
            self.packed = packed.PackedEncoder(self.network.base_model, getattr(torch, precision))
            return
        model.to(device, getattr(torch, precision))
        if device == "mps":
            model[0].processing_kwargs.setdefault("text", {})["pad_to_multiple_of"] = MPS_STEP

    def _tokenize(self, texts: Sequence[Any], limit: int) -> list[Tokens]:
        with ONE_AT_A_TIME:
            encoded = self.tokenizer(
                list(texts), truncation=True, max_length=limit, return_token_type_ids=True
            )
        return list(map(Tokens, encoded["input_ids"], encoded["token_type_ids"]))

    def _run(self, texts: Sequence[Any], threads: int) -> NDArray[np.float32]:
        """A row for each text, worked out in length-sorted batches."""
        tokens = self._tokenize(texts, self.token_limit)
        order = sorted(range(len(tokens)), key=lambda index: len(tokens[index].ids))

        def run_batch(batch: list[int]) -> NDArray[np.float32]:
            # A batch per core is faster than all cores on a batch, and rounds the same
            # way on any number of cores.
            torch.set_num_threads(1)
            with torch.inference_mode():
                if self.packed:
                    rows = self._packed_rows(self.packed, [tokens[index] for index in batch])
                else:
                    outputs = self._stock([texts[index] for index in batch], tokens[batch[0]])
                    rows = self._stock_rows(outputs)[: len(batch)]
                return rows.float().cpu().numpy()

        pool = ThreadPoolExecutor(min(threads, MAX_THREADS) if self.device == "cpu" else 1)
        try:
            rows = list(pool.map(run_batch, self._batches(order, tokens)))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.concatenate(rows)[np.argsort(order)]

    def _length(self, tokens: Tokens) -> int:
        return len(tokens.ids) + (-len(tokens.ids) % MPS_STEP if self.device == "mps" else 0)

    def _batches(self, order: list[int], tokens: list[Tokens]) -> Iterator[list[int]]:
        """Unless packed, a batch has one length, so that no result depends on its company."""
        batch: list[int] = []
        for index in order:
            length = self._length(tokens[index])
            if batch and (
                (len(batch) + 1) * length > BATCH_TOKENS[self.device]
                or (not self.packed and length != self._length(tokens[batch[0]]))
            ):
                yield batch
                batch = []
            batch.append(index)
        yield batch

    def _stock(self, texts: list[Any], first: Tokens) -> dict[str, Any]:
        if self.device == "mps":
            texts += texts[-1:] * (BATCH_TOKENS["mps"] // self._length(first) - len(texts))
        with ONE_AT_A_TIME:
            features = self.model.preprocess(texts, prompt=self.prompt)
        return self.model(batch_to_device(features, self.model.device))

    @abstractmethod
    def _packed_rows(self, encoder: packed.PackedEncoder, batch: list[Tokens]) -> torch.Tensor: ...

    @abstractmethod
    def _stock_rows(self, outputs: dict[str, Any]) -> torch.Tensor: ...


class PairScorer(_Encoder):
    def __init__(self, model: Any, device: str, precision: str) -> None:
        super().__init__(model, device, precision, is_plain=len(model) == 1)

    def score(self, pairs: Sequence[tuple[str, str]], threads: int) -> NDArray[np.float32]:
        return self._run(pairs, threads)

    def too_long(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        return [
            len(ids) > self.token_limit for ids, _ in self._tokenize(pairs, self.token_limit + 1)
        ]

    def _packed_rows(self, encoder: packed.PackedEncoder, batch: list[Tokens]) -> torch.Tensor:
        pooler = self.network.base_model.pooler or (lambda state: state)
        states = encoder(batch, first_only=True)
        logits = [self.network.classifier(pooler(state[None, None])) for state in states]
        return torch.cat(logits)[:, 0].double().sigmoid()

    def _stock_rows(self, outputs: dict[str, Any]) -> torch.Tensor:
        return outputs["scores"].flatten().float().sigmoid()


class Embedder(_Encoder):
    def __init__(self, model: Any, device: str, precision: str) -> None:
        steps = [getattr(step, "pooling_mode", type(step).__name__) for step in list(model)[1:]]
        is_mean = steps in (["mean"], ["mean", "Normalize"]) and not model.truncate_dim
        super().__init__(model, device, precision, is_plain=is_mean)

    def embed(self, texts: Sequence[str], threads: int) -> NDArray[np.float32]:
        """The model's vectors, at unit length."""
        return self._run(texts, threads)

    def _packed_rows(self, encoder: packed.PackedEncoder, batch: list[Tokens]) -> torch.Tensor:
        states = encoder(batch, first_only=False).split([len(tokens.ids) for tokens in batch])
        return normalize(torch.stack([state.mean(0) for state in states]))

    def _stock_rows(self, outputs: dict[str, Any]) -> torch.Tensor:
        return normalize(outputs["sentence_embedding"][:, : self.model.truncate_dim].float())


class DeepEmbedder(Embedder):
    """Each row is the model's vector, then one from its middle layer, padded to the same width.

    The last layer keeps a text's topic. The middle one still has its wording and grammar.
    """

    def __init__(self, model: Any, device: str, precision: str) -> None:
        super().__init__(model, device, precision)
        self.network.config.output_hidden_states = True

    def _packed_rows(self, encoder: packed.PackedEncoder, batch: list[Tokens]) -> torch.Tensor:
        states, lengths = list(encoder.states(batch)), [len(tokens.ids) for tokens in batch]
        last = torch.stack([state.mean(0) for state in states[-1].float().split(lengths)])
        return _beside(normalize(last), _middle(states).split(lengths))

    def _stock_rows(self, outputs: dict[str, Any]) -> torch.Tensor:
        padded = zip(
            _middle(outputs["all_layer_embeddings"][1:]), outputs["attention_mask"], strict=True
        )
        return _beside(super()._stock_rows(outputs), [state[mask > 0] for state, mask in padded])


def _middle(layers: Sequence[torch.Tensor]) -> torch.Tensor:
    return layers[(len(layers) - 1) // 2].float()


def _beside(vectors: torch.Tensor, states: Sequence[torch.Tensor]) -> torch.Tensor:
    """The largest values keep a telling word, which a long sentence's mean would drown."""
    pooled = normalize(torch.stack([state.mean(0) + state.amax(0) / 2 for state in states]))
    width = max(vectors.shape[1], pooled.shape[1])
    return torch.hstack([pad(rows, (0, width - rows.shape[1])) for rows in (vectors, pooled)])


def _load(loader: Any, checkpoint: Checkpoint) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # Weights are loaded in the precision that they were saved in, which may be 16 bits.
        return loader(str(checkpoint.folder), device="cpu", local_files_only=True).float()
    except Exception as error:  # each file format fails in its own way
        raise AtworkError(
            f"The model '{checkpoint.name}' cannot be loaded ({str(error).splitlines()[0]}). "
            f"If {checkpoint.folder} is a damaged download, delete it."
        ) from error


@cache
def load_scorer(name: str, revision: str, precision: str, device: str) -> PairScorer:
    checkpoint = locate(name, "similarity_model", revision)
    model = _load(CrossEncoder, checkpoint)
    if model.num_labels != 1 or not isinstance(model.activation_fn, torch.nn.Sigmoid):
        raise AtworkError(NOT_A_SCORER.format(name))
    return PairScorer(model, device, precision)


@cache
def load_embedder(
    name: str, revision: str, precision: str, device: str, deep: bool = False
) -> Embedder:
    checkpoint = locate(name, "embedding_model", revision)
    kind = DeepEmbedder if deep else Embedder
    return kind(_load(SentenceTransformer, checkpoint), device, precision)
