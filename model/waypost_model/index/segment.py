"""A segment: a batch of rows and their postings, never changed once built.

Files, messages, commits and components are all rows. A row has an owner (the path or commit that it came
from), search keys, numbers and lists.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from waypost_model.arrays import Array, Ints, Keys, Mask, Ragged, as_array, bounds_of
from waypost_model.index.postings import Postings

OWNER = "owner"


@dataclass(frozen=True, slots=True)
class Row:
    owner: str
    keys: Keys
    """With repeats: they are counted."""
    numbers: Mapping[str, int] = field(default_factory=dict)
    lists: Mapping[str, Array] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Segment:
    postings: Postings
    numbers: Mapping[str, Ints]
    lists: Mapping[str, Ragged]
    stored_as: str | None = None

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        """Build a segment from at least one row; all rows have the same numbers and lists."""
        keys = Ragged.of([row.keys for row in rows])
        return cls.of_columns(
            [row.owner for row in rows],
            Postings.of(keys.values, keys.owners),
            {name: [row.numbers[name] for row in rows] for name in rows[0].numbers},
            {name: Ragged.of([row.lists[name] for row in rows]) for name in rows[0].lists},
        )

    @classmethod
    def of_columns(
        cls,
        owners: Sequence[str],
        postings: Postings,
        numbers: Mapping[str, Sequence[int] | Ints],
        lists: Mapping[str, Ragged],
    ) -> Self:
        columns: dict[str, Ints] = {name: np.array(column, np.int64) for name, column in numbers.items()}
        return cls(postings, {**columns, OWNER: identities(owners)}, {**lists, OWNER: as_lists(owners)})

    @classmethod
    def merged(cls, parts: Sequence[tuple["Segment", Mask]]) -> Self:
        """One segment of the live rows of several."""
        sample = parts[0][0]
        return cls(
            Postings.merged([(segment.postings, live) for segment, live in parts]),
            {name: np.concatenate([s.numbers[name][live] for s, live in parts]) for name in sample.numbers},
            {name: Ragged.joined([s.lists[name].where(live) for s, live in parts]) for name in sample.lists},
        )

    def __len__(self) -> int:
        return len(self.numbers[OWNER])


def as_lists(texts: Sequence[str]) -> Ragged:
    """What `Index.text` reads back."""
    encoded = [text.encode(errors="surrogateescape") for text in texts]
    return Ragged(as_array(b"".join(encoded)), bounds_of([len(data) for data in encoded]))


def identity(name: str) -> int:
    """A number that stands for a name; at 63 bits, two names never share one in practice."""
    return xxh3_64_intdigest(name.encode(errors="surrogateescape")) >> 1


def identities(names: Sequence[str]) -> Ints:
    return np.fromiter(map(identity, names), np.int64, len(names))
