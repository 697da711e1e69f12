"""The cross-encoder and the embedder, loaded and run in batches."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil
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
from atwork.language import int8, packed
from atwork.language.checkpoints import NOT_A_SCORER, Checkpoint, locate
from atwork.language.tokens import Batch, Integers, Tokenized

# On a CPU, more is no quicker, and leaves memory in pieces. In bfloat16 a batch holds twice these.
BATCH_TOKENS = {"cpu": 768, "cuda": packed.ROW_MULTIPLE["cuda"], "mps": 4096}
# The head sees this many rows at a time, so that it too rounds the same way in any batch.
HEAD_ROWS = {"cpu": 1, "cuda": 1024}
MAX_THREADS = 16
# MPS keeps a compiled graph for each shape of input, so batches are padded to a few shapes.
MPS_STEP = 32

# A cluster's worker runs several participants at once, and a tokenizer is not thread-safe.
ONE_AT_A_TIME = Lock()

Rows = NDArray[np.float32]
Flags = NDArray[np.bool_]


class _Encoder(ABC):
    """Runs a plain BERT-style model packed, and any other through the library's own steps."""

    def __init__(self, model: Any, device: str, precision: str, is_plain: bool) -> None:
        self.model, self.device, self.network = model.eval(), device, model[0].auto_model
        self.tokenizer, self.token_limit = model.tokenizer, model.max_seq_length
        self.prompt = model.prompts.get(model.default_prompt_name) or None
        self.batch_tokens = BATCH_TOKENS[device] * (2 if precision == "bfloat16" else 1)
        self.packed = None
        is_plain = is_plain and not self.prompt and not model[0].processing_kwargs
        is_plain = is_plain and self.tokenizer.truncation_side == "right"
        if device != "mps" and is_plain and packed.supports(self.network):
            model.to(device)
            if precision == "int8":
                int8.round_layers(self.network.base_model, self.tokenizer)
                precision = "float32"
            self.packed = packed.PackedEncoder(self.network.base_model, getattr(torch, precision))
            return
        model.to(device, getattr(torch, precision))
        if device == "mps":
            model[0].processing_kwargs.setdefault("text", {})["pad_to_multiple_of"] = MPS_STEP

    def _run(self, inputs: Sequence[tuple[str, ...]], threads: int) -> tuple[Rows, Flags]:
        """A row for each input, worked out in length-sorted batches, and whether it was cut."""
        with ONE_AT_A_TIME:
            where = self.device if self.packed else "cpu"
            tokens = Tokenized(inputs, self.tokenizer, self.token_limit, where)
        lengths = tokens.lengths + (-tokens.lengths % MPS_STEP if self.device == "mps" else 0)
        order = np.argsort(tokens.lengths, kind="stable")

        def run_batch(batch: Integers) -> torch.Tensor:
            # A batch per core is faster than all cores on a batch, and rounds the same
            # way on any number of cores.
            torch.set_num_threads(1)
            with torch.inference_mode():
                if self.packed:
                    return self._packed_rows(self.packed, tokens.batch(batch))
                outputs = self._stock([inputs[index] for index in batch], lengths[batch[0]])
                return self._stock_rows(outputs)[: len(batch)]

        threads = min(threads, MAX_THREADS) if self.device == "cpu" else 1
        pool = ThreadPoolExecutor(threads)
        try:
            batches = np.split(order, self._batch_starts(lengths[order], threads))
            rows = list(pool.map(run_batch, batches))
        finally:
            pool.shutdown(cancel_futures=True)
        return torch.cat(rows).float().cpu().numpy()[np.argsort(order)], tokens.too_long

    def _batch_starts(self, lengths: Integers, threads: int) -> Integers:
        """Even batches, as many for each thread. Only a lone input can pass `batch_tokens`."""
        room = max(self.batch_tokens - int(lengths.max()), 1)
        n_batches = threads * ceil(lengths.sum() / room / threads)
        starts = np.diff((lengths.cumsum() - lengths // 2 - 1) * n_batches // lengths.sum()) > 0
        if not self.packed:  # padding would make a result depend on its company
            starts |= np.diff(lengths) > 0
        return np.flatnonzero(starts) + 1

    def _stock(self, inputs: list[tuple[str, ...]], length: int) -> dict[str, Any]:
        if self.device == "mps":
            inputs += inputs[-1:] * (self.batch_tokens // length - len(inputs))
        with ONE_AT_A_TIME:
            texts = [given if given[1:] else given[0] for given in inputs]
            features = self.model.preprocess(texts, prompt=self.prompt)
        return self.model(batch_to_device(features, self.model.device))

    @abstractmethod
    def _packed_rows(self, encoder: packed.PackedEncoder, batch: Batch) -> torch.Tensor: ...

    @abstractmethod
    def _stock_rows(self, outputs: dict[str, Any]) -> torch.Tensor: ...


class PairScorer(_Encoder):
    def __init__(self, model: Any, device: str, precision: str) -> None:
        super().__init__(model, device, precision, is_plain=len(model) == 1)

    def score(self, pairs: Sequence[tuple[str, str]], threads: int) -> tuple[Rows, Flags]:
        """Each pair's score, and whether it was too long for the model."""
        return self._run(pairs, threads)

    def _packed_rows(self, encoder: packed.PackedEncoder, batch: Batch) -> torch.Tensor:
        pooler = self.network.base_model.pooler or (lambda state: state)
        states = encoder(batch, first_only=True)[:, None]
        height, n_pairs = HEAD_ROWS[self.device], len(batch.lengths)
        logits = [
            self.network.classifier(pooler(states[start : start + height].float()))
            for start in range(0, n_pairs, height)
        ]
        return torch.cat(logits)[:n_pairs, 0].double().sigmoid()

    def _stock_rows(self, outputs: dict[str, Any]) -> torch.Tensor:
        return outputs["scores"].flatten().float().sigmoid()


class Embedder(_Encoder):
    def __init__(self, model: Any, device: str, precision: str) -> None:
        steps = [getattr(step, "pooling_mode", type(step).__name__) for step in list(model)[1:]]
        is_mean = steps in (["mean"], ["mean", "Normalize"]) and not model.truncate_dim
        super().__init__(model, device, precision, is_plain=is_mean)

    def embed(self, texts: Sequence[str], threads: int) -> Rows:
        """The model's vectors, at unit length."""
        return self._run([(text,) for text in texts], threads)[0]

    def _packed_rows(self, encoder: packed.PackedEncoder, batch: Batch) -> torch.Tensor:
        states = encoder(batch, first_only=False)[: len(batch.ids)].float().split(batch.lengths)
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

    def _packed_rows(self, encoder: packed.PackedEncoder, batch: Batch) -> torch.Tensor:
        states = [state[: len(batch.ids)] for state in encoder.states(batch)]
        lengths = batch.lengths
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
