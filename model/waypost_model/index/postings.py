"""An inverted index: for each key, the rows that hold it, and how often.

Key, row and count pack into 64 bits, so building and merging are one sort. Each key is then kept once, and its rows
and counts take 32 bits each.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from waypost_model.arrays import Array, Ints, Keys, Mask, Ragged, count_distinct, followed_by

MOST_COUNT = 255
_ROW_SHIFT = 8


@dataclass(frozen=True, eq=False)
class Postings:
    keys: Keys
    """Distinct, and sorted."""
    runs: Ragged
    """For each key, its entries in the order of their rows; `rows_of` and `counts_of` read them."""
    _last_dead: list[tuple[Mask, Ints]] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, keys: Keys, rows: Ints) -> Self:
        """From each occurrence of a key in a row."""
        packed, counts = count_distinct(_packed(keys, rows.astype(np.uint32) << _ROW_SHIFT))
        return cls._of_sorted(packed | np.minimum(counts, MOST_COUNT).astype(np.uint64))

    @classmethod
    def merged(cls, parts: Sequence[tuple["Postings", Mask]]) -> Self:
        """The live rows of several, numbered end to end."""
        pieces, first_row = [], 0
        for postings, live in parts:
            pieces.append(postings._renumbered(live, first_row))
            first_row += int(live.sum())
        packed = np.concatenate(pieces)
        packed.sort()
        return cls._of_sorted(packed)

    def __len__(self) -> int:
        return len(self.runs.values)

    def edges(self, keys: Keys) -> Ints:
        """Two rows: where each key's run starts, and where it ends."""
        return self.runs.bounds.take([self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")])

    def dead_entries(self, live: Mask) -> Ints:
        """Their places. Remembered for the last mask, since an edit leaves all but one segment as they were."""
        for known_live, places in self._last_dead:
            if np.array_equal(known_live, live):
                return places
        places = np.flatnonzero((~live).take(rows_of(self.runs.values))).astype(self.runs.bounds.dtype)
        self._last_dead[:] = [(live, places)]
        return places

    @classmethod
    def _of_sorted(cls, packed: Array) -> Self:
        keys = (packed >> 32).astype(np.uint32)
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        bounds = followed_by(np.flatnonzero(is_first).astype(np.int32), len(keys))
        return cls(keys.take(bounds[:-1]), Ragged(packed.astype(np.uint32), bounds))

    def _renumbered(self, live: Mask, first_row: int) -> Array:
        keys, entries = self.keys.repeat(self.runs.sizes), self.runs.values
        if live.all():
            return _packed(keys, entries + (first_row << _ROW_SHIFT))
        kept = live.take(rows_of(entries))
        keys, entries = keys.compress(kept), entries.compress(kept)
        new_rows = (np.cumsum(live) - 1 + first_row).astype(np.uint32) << _ROW_SHIFT
        return _packed(keys, new_rows.take(rows_of(entries)) | entries & MOST_COUNT)


def rows_of(entries: Array) -> Ints:
    return (entries >> _ROW_SHIFT).astype(np.int64)


def counts_of(entries: Array) -> Ints:
    return (entries & MOST_COUNT).astype(np.int64)


def _packed(keys: Keys, entries: Array) -> Array:
    packed = keys.astype(np.uint64)
    packed <<= 32
    packed |= entries
    return packed
