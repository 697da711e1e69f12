"""A model's input for many texts or pairs of texts, with each distinct text tokenised once."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Integers = NDArray[np.int64]


class Batch(NamedTuple):
    """Sequences laid end to end. Each tensor has an entry per token."""

    ids: Tensor
    types: Tensor
    positions: Tensor
    lengths: list[int]


class Tokenized:
    """Each input is a row of slices of one pool of ids: markers, a text, markers, and so on."""

    def __init__(
        self, inputs: Sequence[tuple[str, ...]], tokenizer: Any, limit: int, device: str
    ) -> None:
        numbers: dict[str, int] = {}
        texts = np.array(
            [numbers.setdefault(text, len(numbers)) for text in chain.from_iterable(inputs)]
        ).reshape(len(inputs), -1)
        pattern, types, edges = _pattern(tokenizer, texts.shape[1])
        ids = tokenizer(list(numbers), add_special_tokens=False, verbose=False)["input_ids"]
        sizes = np.array(list(map(len, ids)))
        room = limit - int(np.diff(edges)[::2].sum())

        self.starts = np.tile(edges[:-1], (len(inputs), 1))
        self.sizes = np.tile(np.diff(edges), (len(inputs), 1))
        self.starts[:, 1::2] = (len(pattern) + sizes.cumsum() - sizes)[texts]
        self.sizes[:, 1::2] = _cut(sizes[texts], room)
        self.lengths: Integers = self.sizes.sum(axis=1)
        self.too_long: NDArray[np.bool_] = sizes[texts].sum(axis=1) > room
        self.pool = torch.tensor([*pattern, *chain.from_iterable(ids)], device=device)
        self.types, self.pattern_starts = torch.tensor(types, device=device), edges[:-1]

    def batch(self, rows: Integers) -> Batch:
        """Join these inputs' ids, on the device."""
        sizes, lengths = self.sizes[rows], self.lengths[rows]
        slices = np.broadcast_arrays(
            sizes,
            self.starts[rows] - (sizes.cumsum().reshape(sizes.shape) - sizes),
            self.pattern_starts,
            (lengths.cumsum() - lengths)[:, None],
        )
        table = torch.from_numpy(np.stack(slices).reshape(len(slices), -1))
        table = table.to(self.pool.device, non_blocking=True)
        shift, in_pattern, first = table[1:].repeat_interleave(
            table[0], dim=1, output_size=int(lengths.sum())
        )
        places = torch.arange(len(shift), device=self.pool.device)
        return Batch(
            self.pool[places + shift], self.types[in_pattern], places - first, lengths.tolist()
        )


def _pattern(tokenizer: Any, n_texts: int) -> tuple[list[int], list[int], Integers]:
    """The ids and types of a sample input, and the edges between its markers and its texts."""
    sample = tokenizer(
        *["a"] * n_texts, return_token_type_ids=True, return_special_tokens_mask=True
    )
    texts = np.flatnonzero(np.equal(sample["special_tokens_mask"], 0)).reshape(n_texts, -1)
    edges = np.array([0, *(texts[:, [0, -1]] + [0, 1]).ravel(), len(sample["input_ids"])])
    # A slice of no markers may start just past the end.
    return sample["input_ids"], [*sample["token_type_ids"], 0], edges


def _cut(sizes: Integers, room: int) -> Integers:
    """As the tokenizer's `longest_first`: the shorter text keeps up to half of the room."""
    if sizes.shape[1] == 1:
        return sizes.clip(max=room)
    shorter = sizes.min(axis=1, keepdims=True).clip(max=room // 2)
    is_shorter = sizes.argmin(axis=1, keepdims=True) == np.arange(2)
    return np.where(is_shorter, shorter, np.minimum(sizes, room - shorter))
