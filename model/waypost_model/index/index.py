"""An index at one moment: segments, and which of their rows are still live."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Array, Ints, Keys, Mask, Ragged, bounds_of
from waypost_model.index.postings import counts_of, rows_of
from waypost_model.index.schema import ListColumn, NumberColumn, Owner, TextColumn
from waypost_model.index.segment import Segment, identities, identity

LARGEST_MERGE = 4_000_000
"""No more postings than this are merged at once, which bounds the time and memory of an update."""


class Hits(NamedTuple):
    """Where keys occur: which of the keys asked for, in which row, how often."""

    key: Ints
    row: Ints
    times: Ints


@dataclass(frozen=True, eq=False)
class Index:
    """Rows are numbered across segments, dead ones included. Updates share the segments they keep."""

    segments: tuple[Segment, ...] = ()
    live: Mask = field(default_factory=lambda: np.zeros(0, bool))

    @staticmethod
    def of(segments: Sequence[Segment]) -> "Index":
        return Index(tuple(segments), np.ones(sum(map(len, segments)), bool))

    def updated(self, dropped_owners: Sequence[str], added: Segment | None) -> "Index":
        live = self.live & ~np.isin(self.owners, identities(dropped_owners))
        parts = [part for part in self.only(live).parts() if part[1].any()]
        if added is not None:
            parts.append((added, np.ones(len(added), bool)))
        return _assembled(_tidied(parts))

    def only(self, live: Mask) -> "Index":
        return Index(self.segments, live)

    def compacted(self) -> "Index":
        """The live rows, in order, as one segment."""
        parts = [part for part in self.parts() if part[1].any()]
        if len(parts) == 1 and parts[0][1].all():
            return _assembled(parts)
        return Index.of([Segment.merged(parts)] if parts else [])

    def parts(self) -> Iterator[tuple[Segment, Mask]]:
        for segment, start in zip(self.segments, self._starts, strict=False):
            yield segment, self.live[start : start + len(segment)]

    @property
    def size(self) -> int:
        return len(self.live)

    @cached_property
    def count(self) -> int:
        return int(self.live.sum())

    @property
    def owners(self) -> Ints:
        return self.column(Owner.owner)

    def hits(self, keys: Keys) -> Hits:
        postings = [segment.postings for segment in self.segments]
        edges = np.array([each.edges(keys) for each in postings], np.int64).reshape(len(postings), 2, len(keys))
        segments, which = (edges[:, 1] > edges[:, 0]).nonzero()
        starts, ends = edges[segments, :, which].T
        entries, sizes = _joined_slices([each.runs for each in postings], segments, starts, ends), ends - starts
        rows = rows_of(entries)
        rows += self._starts.take(segments).repeat(sizes)
        hits = Hits(which.repeat(sizes), rows, counts_of(entries))
        if self.count == self.size:
            return hits
        (alive,) = self.live.take(rows).nonzero()
        return Hits(*(column.take(alive) for column in hits))

    def frequencies(self, keys: Keys) -> Ints:
        """In how many live rows each key occurs; unlike `hits`, this is as quick for a common key as a rare."""
        total = np.zeros((2, len(keys)), np.int64)
        for segment, dead in zip(self.segments, self._dead_entries, strict=True):
            edges = segment.postings.edges(keys)
            total += edges if dead is None else edges - dead.searchsorted(edges)
        frequencies: Ints = total[1] - total[0]
        return frequencies

    def column(self, column: NumberColumn) -> Ints:
        if column.name not in self._columns:
            parts = [segment.column(column) for segment in self.segments]
            self._columns[column.name] = np.concatenate([np.empty(0, np.int64), *parts])
        return self._columns[column.name]

    def mean(self, column: NumberColumn) -> float:
        """Average a column over the live rows."""
        if column.name not in self._means:
            self._means[column.name] = float(self.column(column).sum(where=self.live)) / self.count
        return self._means[column.name]

    def number(self, column: NumberColumn, row: int) -> int:
        """Read one row's number, without joining the column's segments."""
        segment, place = self._place_of(row)
        return int(segment.column(column)[place])

    def values(self, column: ListColumn, row: int) -> Array:
        segment, place = self._place_of(row)
        return segment.list_column(column)[place]

    def lists(self, column: ListColumn, rows: Ints) -> Ragged:
        """Read a list column for many rows at once."""
        lists = [segment.list_column(column) for segment in self.segments]
        segments = self._starts.searchsorted(rows, "right") - 1
        edges = (rows - self._starts.take(segments))[:, None] + (0, 1)
        for number in set(segments.tolist()):
            here = segments == number
            edges[here] = lists[number].bounds.take(edges[here])
        starts, ends = edges.T
        return Ragged(_joined_slices(lists, segments, starts, ends), bounds_of(ends - starts))

    def text(self, column: TextColumn, row: int) -> str:
        return self.values(column, row).tobytes().decode(errors="surrogateescape")

    def owner(self, row: int) -> str:
        return self.text(Owner.owner_name, row)

    def rows_owned_by(self, owner: str) -> Ints:
        return np.flatnonzero((self.owners == identity(owner)) & self.live)

    def _place_of(self, row: int) -> tuple[Segment, int]:
        starts = self._starts.data  # bisecting this is several times quicker than NumPy is for one row
        number = bisect_right(starts, row) - 1
        return self.segments[number], row - starts[number]

    @cached_property
    def _starts(self) -> Ints:
        return bounds_of([len(segment) for segment in self.segments])

    @cached_property
    def _dead_entries(self) -> list[Ints | None]:
        return [None if live.all() else segment.postings.dead_entries(live) for segment, live in self.parts()]

    @cached_property
    def _columns(self) -> dict[str, Ints]:
        return {}

    @cached_property
    def _means(self) -> dict[str, float]:
        return {}


def _joined_slices(parts: Sequence[Ragged], which: Ints, starts: Ints, ends: Ints) -> Array:
    """Slices of the parts' values, end to end."""
    values, runs = [part.values for part in parts], zip(which.tolist(), starts.tolist(), ends.tolist(), strict=True)
    nothing = values[0][:0] if values else np.empty(0, np.uint32)
    return np.concatenate([nothing, *[values[number][start:end] for number, start, end in runs]])


def _tidied(parts: list[tuple[Segment, Mask]]) -> list[tuple[Segment, Mask]]:
    """Merge the newest segments while they are alike in size, and rewrite those that are mostly dead.

    As in a binary counter, a row is copied a logarithmic number of times, and few segments remain.
    """
    sizes = [len(segment.postings) * live.mean() for segment, live in parts]
    first = max(len(parts) - 1, 0)
    while first and sizes[first - 1] <= 2 * sum(sizes[first:]) and sum(sizes[first - 1 :]) < LARGEST_MERGE:
        first -= 1
    groups = [[part] for part in parts[:first]] + [parts[first:]]
    return [
        group[0] if len(group) == 1 and group[0][1].mean() > 0.5 else _whole(Segment.merged(group))
        for group in groups
        if group
    ]


def _whole(segment: Segment) -> tuple[Segment, Mask]:
    return segment, np.ones(len(segment), bool)


def _assembled(parts: list[tuple[Segment, Mask]]) -> Index:
    live = np.concatenate([np.zeros(0, bool), *(live for _, live in parts)])
    return Index(tuple(segment for segment, _ in parts), live)
