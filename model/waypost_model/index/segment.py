"""A segment: a batch of rows and their postings, never changed once it is built."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from waypost_model.arrays import Array, Ints, Keys, Mask, Ragged, as_array, bounds_of
from waypost_model.index.postings import Postings
from waypost_model.index.schema import ListColumn, NumberColumn, Owner, Schema


@dataclass(frozen=True, slots=True)
class Row:
    """One document of an index: a file, a message, a commit, a component or a vector."""

    owner: str
    keys: Keys
    """The salted terms of all its fields. A key that is repeated is counted."""
    numbers: Mapping[NumberColumn, int] = field(default_factory=dict)
    lists: Mapping[ListColumn, Array] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Segment:
    """Columns are held by their names, so that a segment can be sent to another process and written to disk."""

    postings: Postings
    numbers: Mapping[str, Ints]
    lists: Mapping[str, Ragged]
    stored_as: str | None = None
    """The name of the cache file that backs it."""

    @classmethod
    def of(cls, schema: type[Schema], rows: Sequence[Row]) -> Self:
        """Build a segment from at least one row."""
        keys = Ragged.of([row.keys for row in rows])
        return cls.of_columns(
            schema,
            [row.owner for row in rows],
            Postings.of(keys.values, keys.owners),
            {column: [row.numbers[column] for row in rows] for column in rows[0].numbers},
            {column: Ragged.of([row.lists[column] for row in rows]) for column in rows[0].lists},
        )

    @classmethod
    def of_columns(
        cls,
        schema: type[Schema],
        owners: Sequence[str],
        postings: Postings,
        numbers: Mapping[NumberColumn, Sequence[int] | Ints],
        lists: Mapping[ListColumn, Ragged],
    ) -> Self:
        if {*numbers, *lists} != {*schema.number_columns(), *schema.list_columns()}:
            raise TypeError(f"the rows do not have the columns of {schema.__name__}")
        all_numbers = {**numbers, Owner.owner: identities(owners)}
        all_lists = {**lists, Owner.owner_name: text_lists(owners)}
        return cls(
            postings,
            {column.name: np.array(values, np.int64) for column, values in all_numbers.items()},
            {c.name: Ragged(each.values.astype(c.dtype, copy=False), each.bounds) for c, each in all_lists.items()},
        )

    @classmethod
    def merged(cls, parts: Sequence[tuple["Segment", Mask]]) -> Self:
        """Build one segment from the live rows of several."""
        sample = parts[0][0]
        return cls(
            Postings.merged([(segment.postings, live) for segment, live in parts]),
            {name: np.concatenate([s.numbers[name][live] for s, live in parts]) for name in sample.numbers},
            {name: Ragged.joined([s.lists[name].where(live) for s, live in parts]) for name in sample.lists},
        )

    def column(self, column: NumberColumn) -> Ints:
        return self.numbers[column.name]

    def list_column(self, column: ListColumn) -> Ragged:
        return self.lists[column.name]

    def __len__(self) -> int:
        return len(self.column(Owner.owner))


def segment_of(schema: type[Schema], rows: Iterable[Row]) -> Segment | None:
    listed = list(rows)
    return Segment.of(schema, listed) if listed else None


def text_lists(texts: Sequence[str]) -> Ragged:
    """Encode the values of a `TextColumn`."""
    encoded = [text.encode(errors="surrogateescape") for text in texts]
    return Ragged(as_array(b"".join(encoded)), bounds_of([len(data) for data in encoded]))


def identity(name: str) -> int:
    """Hash a name to a number that stands for it. At 63 bits, two names never share one in practice."""
    return xxh3_64_intdigest(name.encode(errors="surrogateescape")) >> 1


def identities(names: Sequence[str]) -> Ints:
    return np.fromiter(map(identity, names), np.int64, len(names))
