"""Array idioms that the index and the signals share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Keys = NDArray[np.uint32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Ragged:
    """Lists of different lengths, end to end; list `i` is `values[bounds[i]:bounds[i + 1]]`."""

    values: Array
    bounds: Ints

    @classmethod
    def of(cls, lists: Sequence[Array]) -> Self:
        return cls(np.concatenate(lists), bounds_of([len(values) for values in lists]))

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> Self:
        sizes = np.concatenate([part.sizes for part in parts])
        return cls(np.concatenate([part.values for part in parts]), bounds_of(sizes))

    @property
    def sizes(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    @property
    def owners(self) -> Ints:
        """For each value, the number of its list."""
        return np.repeat(np.arange(len(self.bounds) - 1), self.sizes)

    def __getitem__(self, number: int) -> Array:
        return self.values[self.bounds[number] : self.bounds[number + 1]]

    def take(self, numbers: Ints) -> "Ragged":
        starts, ends = self.bounds[numbers], self.bounds[numbers + 1]
        return Ragged(self.values[ranges(starts, ends)], bounds_of(ends - starts))

    def where(self, keep: Mask) -> "Ragged":
        if keep.all():
            return self
        edges = self.bounds[np.flatnonzero(np.diff(keep, prepend=False, append=False))]
        runs = [self.values[start:end] for start, end in edges.reshape(-1, 2).tolist()]
        return Ragged(np.concatenate([self.values[:0], *runs]), bounds_of(self.sizes[keep]))


def bounds_of(sizes: Sequence[int] | Ints) -> Ints:
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def ranges(starts: Ints, ends: Ints) -> Ints:
    """`arange(start, end)` for each pair, end to end."""
    sizes = ends - starts
    bounds = bounds_of(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


def tally(values: Array) -> tuple[Array, Ints]:
    """The distinct values in order, and how often each occurs."""
    return np.unique(values, return_counts=True)


def find(ordered: Array, values: Array) -> Ints:
    """Where each value stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(values), -1)
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[places] == values, places, -1)


def followed_by(values: Array, last: float) -> Array:
    """With one more value of the same type. Most often that is what place -1 should give."""
    return np.concatenate([values, np.array([last], values.dtype)])


def sum_by(groups: Ints, values: Array, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def max_by(groups: Ints, values: Array, size: int) -> Floats:
    """The largest value of each group, and 0 where that is larger."""
    result = np.zeros(size)
    np.maximum.at(result, groups, values.astype(np.float64, copy=False))
    return result


def table_of(rows: Ints, columns: Ints, values: Array, shape: tuple[int, int]) -> Floats:
    """The sum of the values in each cell; those in row or column -1 are left out."""
    kept = np.flatnonzero((rows >= 0) & (columns >= 0))
    return sum_by(rows[kept] * shape[1] + columns[kept], values[kept], shape[0] * shape[1]).reshape(shape)


def places_of(chosen: Ints, size: int) -> Ints:
    """For each number below `size`, where it stands in `chosen`, or -1."""
    places = np.full(size, -1)
    places[chosen] = np.arange(len(chosen))
    return places


def relative(values: Array) -> Floats:
    """Each value as a share of the largest, which makes scores comparable between queries."""
    shares: Floats = values / max(float(values.max(initial=0)), 1e-9)
    return shares


def softmax(logits: Floats) -> Floats:
    shares: Floats = np.exp(logits - logits.max())
    shares /= shares.sum()
    return shares


def best(scores: Array, count: int, ties: Array) -> Ints:
    """The places of the highest positive scores, best first; equal scores are ordered by `ties`."""
    # The floor of a thin sample lets a few too many through, and is far quicker to find than the true one.
    sample = np.sort(scores[:: max(int((len(scores) / count) ** 0.5), 1)])
    floor = sample[-count] if len(sample) > count else 0
    if floor > 0:
        floor = np.sort(scores[scores >= floor])[-count]
    places = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    return places[np.lexsort((ties[places], -scores[places]))][:count]


def as_array(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)
