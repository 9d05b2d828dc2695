"""A segment: a batch of rows and their postings, never changed once built.

Files, messages, commits and components are all rows. A row has an owner (the path or commit that it came
from), search keys, numbers and lists. A posting packs key, row and count into 64 bits, so a segment's whole
inverted index is one sorted array: building and merging are a sort, and searching is a bisection.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from waypost_model.arrays import Array, Ints, Keys, Mask, Ragged, as_array, tally

KEY_SHIFT = np.uint64(32)
ROW_SHIFT = np.uint64(8)
ROW_BITS = np.uint64(0xFFFFFF00)
MOST_COUNT = 255
OWNER = "owner"
_ENDS_OF_A_RUN = np.array([0, 0xFFFFFFFF], np.uint64)


@dataclass(frozen=True, slots=True)
class Row:
    owner: str
    keys: Keys
    """With repeats: they are counted."""
    numbers: Mapping[str, int] = field(default_factory=dict)
    lists: Mapping[str, Array] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Segment:
    postings: Array
    numbers: Mapping[str, Ints]
    lists: Mapping[str, Ragged]
    stored_as: str | None = None
    _last_dead: list[tuple[Mask, Array]] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        """Build a segment from at least one row; all rows have the same numbers and lists."""
        keys = Ragged.of([row.keys for row in rows])
        occurrences = keys.values.astype(np.uint64) << KEY_SHIFT | keys.owners.astype(np.uint64) << ROW_SHIFT
        postings, counts = tally(occurrences)
        numbers: dict[str, Ints] = {
            name: np.array([row.numbers[name] for row in rows], np.int64) for name in rows[0].numbers
        }
        lists = {name: Ragged.of([row.lists[name] for row in rows]) for name in rows[0].lists}
        numbers[OWNER] = identities([row.owner for row in rows])
        lists[OWNER] = Ragged.of([as_array(row.owner.encode(errors="surrogateescape")) for row in rows])
        return cls(postings | np.minimum(counts, MOST_COUNT).astype(np.uint64), numbers, lists)

    @classmethod
    def merged(cls, parts: Sequence[tuple["Segment", Mask]]) -> Self:
        """One segment of the live rows of several."""
        postings, first_row = [], 0
        for segment, live in parts:
            postings.append(segment._renumbered(live, first_row))
            first_row += int(live.sum())
        ordered = np.concatenate(postings)
        ordered.sort()
        sample = parts[0][0]
        return cls(
            ordered,
            {name: np.concatenate([s.numbers[name][live] for s, live in parts]) for name in sample.numbers},
            {name: Ragged.joined([s.lists[name].where(live) for s, live in parts]) for name in sample.lists},
        )

    def __len__(self) -> int:
        return len(self.numbers[OWNER])

    def dead_postings(self, live: Mask) -> Array:
        """Remembered for the last mask, since an edit leaves all but one segment as they were."""
        for known_live, postings in self._last_dead:
            if np.array_equal(known_live, live):
                return postings
        postings = self.postings[(~live)[rows_of(self.postings)]]
        self._last_dead[:] = [(live, postings)]
        return postings

    def _renumbered(self, live: Mask, first_row: int) -> Array:
        if live.all():
            return self.postings + (np.uint64(first_row) << ROW_SHIFT)
        postings = self.postings[live[rows_of(self.postings)]]
        new_rows = (np.cumsum(live) - 1 + first_row).astype(np.uint64) << ROW_SHIFT
        renumbered: Array = postings & ~ROW_BITS | new_rows[rows_of(postings)]
        return renumbered


def runs_of(postings: Sequence[Array], keys: Keys) -> tuple[Ints, Ints]:
    """Where each key's run starts and ends in each array of postings: two tables of arrays by keys."""
    # Both ends in one call: the second search of each pair then finds its pages in the processor's cache.
    sought = keys.astype(np.uint64)[:, None] << KEY_SHIFT | _ENDS_OF_A_RUN
    edges = np.array([part.searchsorted(sought) for part in postings], np.int64).reshape(len(postings), len(keys), 2)
    return edges[..., 0], edges[..., 1]


def rows_of(postings: Array) -> Ints:
    rows = postings & ROW_BITS
    rows >>= ROW_SHIFT
    return rows.view(np.int64)


def identity(name: str) -> int:
    """A number that stands for a name; at 63 bits, two names never share one in practice."""
    return xxh3_64_intdigest(name.encode(errors="surrogateescape")) >> 1


def identities(names: Sequence[str]) -> Ints:
    return np.fromiter(map(identity, names), np.int64, len(names))
