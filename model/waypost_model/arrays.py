"""Small array operations that the index and the signals share. Each is tested against a plain loop."""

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

_PLACE_BITS = 28
_SIEVE_SIZE = 1 << 16


@dataclass(frozen=True)
class Ragged:
    """Lists of different lengths, end to end; list `i` is `values[bounds[i]:bounds[i + 1]]`."""

    values: Array
    bounds: Ints

    @classmethod
    def of(cls, lists: Sequence[Array]) -> Self:
        return cls(np.concatenate(lists), bounds_of([len(values) for values in lists]))

    @classmethod
    def of_slices(cls, values: Array, starts: Ints, ends: Ints) -> Self:
        return cls(values.take(ranges(starts, ends)[1]), bounds_of(ends - starts))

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
        return owners_of(self.bounds)

    def __getitem__(self, number: int) -> Array:
        return self.values[self.bounds[number] : self.bounds[number + 1]]

    def take(self, numbers: Ints) -> "Ragged":
        return Ragged.of_slices(self.values, self.bounds[numbers], self.bounds[numbers + 1])

    def truncated(self, most: int) -> "Ragged":
        """Cut each list to its first `most` values."""
        if self.sizes.max(initial=0) <= most:
            return self
        return Ragged.of_slices(self.values, self.bounds[:-1], np.minimum(self.bounds[1:], self.bounds[:-1] + most))

    def where(self, keep: Mask) -> "Ragged":
        if keep.all():
            return self
        edges = self.bounds[np.flatnonzero(np.diff(keep, prepend=False, append=False))]
        runs = [self.values[start:end] for start, end in edges.reshape(-1, 2).tolist()]
        return Ragged(np.concatenate([self.values[:0], *runs]), bounds_of(self.sizes[keep]))


def bounds_of(sizes: Sequence[int] | Ints) -> Ints:
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, dtype=np.int64, out=bounds[1:])
    return bounds


def owners_of(bounds: Ints) -> Ints:
    """For each place below the last bound, which list holds it. On short lists, `np.repeat` takes twice as long."""
    starting = np.bincount(bounds[1:], minlength=1)[:-1]
    return np.add.accumulate(starting, out=starting)


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """`arange(start, end)` for each pair, end to end: for each number, which pair it is of, and the number."""
    bounds = bounds_of(ends - starts)
    which = owners_of(bounds)
    return which, (starts - bounds[:-1]).take(which) + np.arange(len(which))


def count_distinct(values: Array) -> tuple[Array, Ints]:
    """The distinct values in order, and how often each occurs."""
    return np.unique(values, return_counts=True)


def sums_of_equal(cells: Ints, values: Floats) -> tuple[Ints, Floats]:
    """The distinct cells in order, and the sum of the values in each. Cells are below 2**35, and fewer than 2**28."""
    packed = np.sort(cells << _PLACE_BITS | np.arange(len(cells)))  # a third of the time of `argsort`
    ordered = packed >> _PLACE_BITS
    is_first = ordered != np.concatenate([[-1], ordered[:-1]])
    return ordered.compress(is_first), sum_by(is_first.cumsum() - 1, values.take(packed & (1 << _PLACE_BITS) - 1), 0)


def find(ordered: Array, values: Array) -> Ints:
    """Where each value stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(values), -1)
    places = ordered.searchsorted(values)
    return np.where(ordered.take(places, mode="clip") == values, places, -1)


def find_all(ordered: Keys, values: Keys) -> tuple[Ints, Ints]:
    """Find the values that are among a few sorted keys. Return their positions, and which key each is.

    Sieving by a key's low bits is several times faster than `find` where most of the values are absent.
    """
    slots = np.full(_SIEVE_SIZE, -1, np.int16)
    slots[ordered.astype(np.uint16)] = np.arange(len(ordered))
    (places,) = (slots >= 0).take(values.astype(np.uint16)).nonzero()
    found = values.take(places)
    which = slots.take(found.astype(np.uint16)).astype(np.int64)
    (unsure,) = (ordered.take(which) != found).nonzero()
    which[unsure] = find(ordered, found[unsure])
    return places.compress(which >= 0), which.compress(which >= 0)


def followed_by(values: Array, last: float) -> Array:
    """Append one value. Indexing the result by what `find` returns gives that value for anything not found."""
    return np.concatenate([values, np.array([last], values.dtype)])


def sum_by(groups: Ints, values: Array, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def max_by(groups: Ints, values: Array, size: int) -> Floats:
    """The largest value of each group, and 0 where that is larger."""
    result = np.zeros(size)
    np.maximum.at(result, groups, values.astype(np.float64, copy=False))
    return result


def max_within(values: Floats, firsts: Ints, lasts: Ints) -> Floats:
    """Return the largest of the values from each first position to its last, inclusive."""
    if not len(firsts):
        return np.zeros(0)
    return np.maximum.reduceat(followed_by(values, 0), np.stack([firsts, lasts + 1], axis=1).ravel())[::2]


def table_of(rows: Ints, columns: Ints, values: Array, shape: tuple[int, int]) -> Floats:
    """The sum of the values in each cell; those in row or column -1 are left out."""
    (kept,) = ((rows | columns) >= 0).nonzero()
    cells = rows.take(kept) * shape[1] + columns.take(kept)
    return sum_by(cells, values.take(kept), shape[0] * shape[1]).reshape(shape)


def places_of(chosen: Ints, size: int) -> Ints:
    """For each number below `size`, where it stands in `chosen`, or -1."""
    places = np.full(size, -1)
    places[chosen] = np.arange(len(chosen))
    return places


def relative(values: Array) -> Floats:
    """Each value as a share of the largest, which makes scores comparable between queries."""
    shares: Floats = values / max(float(values.max(initial=0)), 1e-9)
    return shares


def relative_in(groups: Ints, values: Array, size: int) -> Floats:
    """Each value as a share of the largest in its group."""
    shares: Floats = values / np.maximum(max_by(groups, values, size), 1e-9).take(groups)
    return shares


def softmax(logits: Floats) -> Floats:
    shares: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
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


def best_of_each(groups: Ints, scores: Array, count: int, size: int) -> Ragged:
    """For each of `size` groups, the places of its highest scores, best first; of equal scores, the earlier."""
    order = np.lexsort((-scores, groups))
    starts = groups.take(order).searchsorted(np.arange(size + 1))
    return Ragged.of_slices(order, starts[:-1], np.minimum(starts[1:], starts[:-1] + count))


def as_array(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)
