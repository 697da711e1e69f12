"""The cross-encoder and the embedder, loaded and run in batches."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from atwork.errors import AtworkError
from atwork.language import packed
from atwork.language.checkpoints import Checkpoint, locate
from atwork.language.packed import Tokens

BATCH_TOKENS = {"cpu": 1024, "cuda": 32768, "mps": 4096}
MAX_THREADS = 16

Pair = tuple[str, str]

# A cluster's worker runs several participants at once, and a tokenizer is not thread-safe.
ONE_AT_A_TIME = Lock()


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def best_precision() -> str:
    """16 bits only where the hardware has them: emulated, they are slower than 32."""
    if best_device() == "cuda":
        return "float16"
    native = torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return "bfloat16" if best_device() == "cpu" and native else "float32"


class _Encoder:
    def __init__(self, model: Any, precision: str) -> None:
        self.device = best_device()
        self.tokenizer, self.token_limit = model.tokenizer, model.max_seq_length
        self.network = model[0].auto_model.eval()
        self.packed = None
        if self.device == "cpu" and packed.supports(self.network):
            self.packed = packed.PackedEncoder(self.network.base_model, getattr(torch, precision))
        else:
            self.network.to(self.device, getattr(torch, precision))

    def _tokenize(self, texts: Sequence[Any], limit: int) -> list[Tokens]:
        with ONE_AT_A_TIME:
            encoded = self.tokenizer(
                list(texts), truncation=True, max_length=limit, return_token_type_ids=True
            )
        return list(map(Tokens, encoded["input_ids"], encoded["token_type_ids"]))

    def _run(
        self, texts: Sequence[Any], step: Callable[[list[Tokens]], torch.Tensor], threads: int
    ) -> NDArray[np.float32]:
        """Apply `step` to length-sorted batches, and give its rows in the texts' order."""
        tokens = self._tokenize(texts, self.token_limit)
        order = sorted(range(len(tokens)), key=lambda index: len(tokens[index].ids))

        def run_batch(batch: list[Tokens]) -> NDArray[np.float32]:
            # A batch per core is faster than all cores on a batch, and rounds the same
            # way on any number of cores.
            torch.set_num_threads(1)
            with torch.inference_mode():
                return step(batch).float().cpu().numpy()

        pool = ThreadPoolExecutor(min(threads, MAX_THREADS) if self.device == "cpu" else 1)
        try:
            rows = list(pool.map(run_batch, self._batches([tokens[index] for index in order])))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.concatenate(rows)[np.argsort(order)]

    def _batches(self, tokens: list[Tokens]) -> Iterator[list[Tokens]]:
        batch: list[Tokens] = []
        for sequence in tokens:
            length = len(sequence.ids)
            if batch and (
                (len(batch) + 1) * length > BATCH_TOKENS[self.device]
                or (not self.packed and length != len(batch[0].ids))
            ):
                yield batch
                batch = []
            batch.append(sequence)
        yield batch

    def _stock(self, batch: list[Tokens]) -> Any:
        """The library's own forward pass, on sequences of one length."""
        inputs = {"input_ids": [tokens.ids for tokens in batch]}
        if "token_type_ids" in self.tokenizer.model_input_names:
            inputs["token_type_ids"] = [tokens.types for tokens in batch]
        return self.network(
            **{name: torch.tensor(rows, device=self.device) for name, rows in inputs.items()}
        )


class PairScorer(_Encoder):
    def score(self, pairs: Sequence[Pair], threads: int) -> NDArray[np.float32]:
        return self._run(pairs, self._step, threads)

    def too_long(self, pairs: Sequence[Pair]) -> list[bool]:
        return [
            len(ids) > self.token_limit for ids, _ in self._tokenize(pairs, self.token_limit + 1)
        ]

    def _step(self, batch: list[Tokens]) -> torch.Tensor:
        if not self.packed:
            return self._stock(batch).logits[:, 0].float().sigmoid()
        pooler = self.network.base_model.pooler or (lambda state: state)
        states = self.packed(batch, first_only=True)
        logits = [self.network.classifier(pooler(state[None, None])) for state in states]
        return torch.cat(logits)[:, 0].double().sigmoid()


class Embedder(_Encoder):
    def embed(self, texts: Sequence[str], threads: int) -> NDArray[np.float32]:
        """Unit-length means of the texts' token vectors."""
        return self._run(texts, self._step, threads)

    def _step(self, batch: list[Tokens]) -> torch.Tensor:
        if self.packed:
            lengths = [len(tokens.ids) for tokens in batch]
            states = self.packed(batch, first_only=False).split(lengths)
        else:
            states = self._stock(batch).last_hidden_state.float()
        return torch.nn.functional.normalize(torch.stack([state.mean(0) for state in states]))


def _load(kind: str, checkpoint: Checkpoint) -> Any:
    import sentence_transformers
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        loader = getattr(sentence_transformers, kind)
        return loader(str(checkpoint.folder), device="cpu", local_files_only=True)
    except Exception as error:  # each file format fails in its own way
        raise AtworkError(
            f"The model '{checkpoint.name}' cannot be loaded ({str(error).splitlines()[0]}). "
            f"If {checkpoint.folder} is a damaged download, delete it."
        ) from error


@cache
def load_scorer(name: str, revision: str, precision: str) -> PairScorer:
    from transformers import PretrainedConfig

    checkpoint = locate(name, revision)
    # Given a model with no head, the library would add an untrained one and carry on.
    config, _ = PretrainedConfig.get_config_dict(checkpoint.folder)
    if any(kind.endswith("SequenceClassification") for kind in config.get("architectures") or []):
        model = _load("CrossEncoder", checkpoint)
        if model.num_labels == 1 and isinstance(model.activation_fn, torch.nn.Sigmoid):
            return PairScorer(model, precision)
    raise AtworkError(
        f"The model '{checkpoint.name}' is not a cross-encoder that gives one similarity "
        "score from 0 to 1. Set similarity_model to one, such as cross-encoder/stsb-roberta-base."
    )


@cache
def load_embedder(name: str, revision: str, precision: str) -> Embedder:
    return Embedder(_load("SentenceTransformer", locate(name, revision)), precision)
