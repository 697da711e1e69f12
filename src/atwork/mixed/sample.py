"""A model's rows as arrays: the outcome, the columns, and who or what the rows share."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

type Array = NDArray[Any]
Family = Literal["ordinal", "binary", "continuous"]


@dataclass(frozen=True)
class Grouping:
    """`codes` gives each row's place in `labels`, all of which occur."""

    name: str
    codes: Array
    labels: Array
    effects: tuple[str, ...]  # the random ones

    @classmethod
    def of(cls, name: str, values: Array, effects: tuple[str, ...] = ()) -> Grouping:
        codes, labels = pd.factorize(values, sort=True)
        return cls(name, codes, np.asarray(labels), effects)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Array) -> Grouping:
        codes, used = pd.factorize(self.codes[rows], sort=True)
        return replace(self, codes=codes, labels=self.labels[used])

    @cached_property
    def first_rows(self) -> Array:
        return np.unique(self.codes, return_index=True)[1]

    def rows(self) -> list[Array]:
        order = np.argsort(self.codes, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.codes))[:-1])

    def holds_constant(self, values: Array) -> Any:
        """Whether a vector, or each column of a matrix, has one value in each group."""
        return (values == values[self.first_rows][self.codes]).all(axis=0)

    def is_like(self, other: Grouping) -> bool:
        return len(self) == len(other) and bool(self.holds_constant(other.codes))


@dataclass(frozen=True)
class Sample:
    """Complete rows. Unless it is continuous, `y` indexes `categories`, all of which occur.

    `z` holds the columns of each of `parts` in turn. `people` are the units that are left out
    or drawn anew, and by which the errors may be clustered.
    """

    family: Family
    y: Array
    x: Array
    z: Array
    fixed_names: list[str]
    parts: tuple[Grouping, ...]
    people: Grouping
    is_clustered: bool = False
    categories: Array = field(default_factory=lambda: np.zeros(0, int))

    def take(self, rows: Array) -> Sample:
        parts, people = tuple(part.take(rows) for part in self.parts), self.people.take(rows)
        taken = replace(self, x=self.x[rows], z=self.z[rows], parts=parts, people=people)
        return taken.with_outcome(self.y[rows])

    def with_outcome(self, y: Array) -> Sample:
        if self.family == "continuous":
            return replace(self, y=y)
        used, codes = np.unique(y, return_inverse=True)
        return self.with_categories(codes, self.categories[used])

    def with_categories(self, y: Array, categories: Array) -> Sample:
        return replace(self, y=y, categories=categories)

    @property
    def n_cuts(self) -> int:
        """A constant counts as one cutpoint, of the opposite sign."""
        return 1 if self.family == "continuous" else max(len(self.categories) - 1, 0)

    @cached_property
    def spans(self) -> list[tuple[Grouping, slice]]:
        """Each random part, with its columns of `z`."""
        ends = accumulate(len(part.effects) for part in self.parts)
        return [
            (part, slice(end - len(part.effects), end))
            for part, end in zip(self.parts, ends, strict=True)
        ]

    @cached_property
    def random_names(self) -> list[str]:
        return [
            f"{effect} | {part.name}" if self.parts[1:] else effect
            for part in self.parts
            for effect in part.effects
        ]

    @cached_property
    def covariance_entries(self) -> list[tuple[int, int]]:
        """Where each reported parameter lies in the random effects' covariance matrix."""
        entries = []
        for _, span in self.spans:
            own = range(span.start, span.stop)
            entries += [(i, i) for i in own] + [(j, i) for i in own for j in own if j < i]
        return entries

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Every parameter's name and kind, in the order of the estimates."""
        kinds = dict.fromkeys(self.fixed_names, "fixed")
        if self.family == "ordinal":
            kinds |= {f"cut{k + 1}": "cutpoint" for k in range(self.n_cuts)}
        else:
            kinds["Intercept"] = "intercept"
        effects = [effect for part in self.parts for effect in part.effects]
        for i, j in self.covariance_entries:
            if i == j:
                kinds[f"var({self.random_names[i]})"] = "variance"
            else:
                kinds[f"cov({effects[i]},{self.random_names[j]})"] = "covariance"
        return kinds | ({"var(residual)": "variance"} if self.family == "continuous" else {})
