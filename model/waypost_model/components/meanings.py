"""Encoder vectors of components, kept by the hash of their text: moving or editing code encodes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, find, followed_by
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.segment import Row, Segment
from waypost_model.index.snapshot import Index

_NO_KEYS = np.empty(0, np.uint32)
_SCALE = 400  # entries of a unit vector of this length stay well under 127 / 400


def encoded(encoder: Encoder, texts: Sequence[str], batch: int = 1) -> Segment:
    """Rows owned by their texts; a component's `meaning` number is the identity of that owner."""
    vectors = np.clip(np.rint(encoder.encode(texts, batch) * _SCALE), -127, 127).astype(np.int8)
    lists = [{"vector": vector, "signs": _signs(vector)} for vector in vectors]
    return Segment.of([Row(text, _NO_KEYS, {}, both) for text, both in zip(texts, lists, strict=True)])


@dataclass(frozen=True, eq=False)
class Meanings:
    vectors: Index = field(default_factory=Index)
    _owners: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Sorted."""
    _rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Of those owners."""
    _sign_columns: Array = field(default_factory=lambda: np.empty((0, 0), np.uint64))
    _places: WeakKeyDictionary[Segment, Ints] = field(default_factory=WeakKeyDictionary)

    def grown_to(self, vectors: Index) -> "Meanings":
        """Where `vectors` only adds rows, as after an edit, all that is worked out so far is kept."""
        known = self.vectors.size
        if not np.array_equal(vectors.owners[:known], self.vectors.owners):
            return Meanings().grown_to(vectors)
        if vectors.size == known:
            return replace(self, vectors=vectors)
        rows = known + np.argsort(vectors.owners[known:])
        owners, places = vectors.owners[rows], WeakKeyDictionary[Segment, Ints]()
        for segment, old in self._places.copy().items():
            places[segment] = np.maximum(old, _rows_among(owners, rows, segment))
        slots, signs = self._owners.searchsorted(owners), _sign_columns(vectors, known)
        return Meanings(
            vectors,
            np.insert(self._owners, slots, owners),
            np.insert(self._rows, slots, rows),
            np.concatenate([self._sign_columns, signs], axis=1) if known else signs,
            places,
        )

    def places(self, components: Index) -> Ints:
        """For each component, its row among the vectors, or -1."""
        return np.concatenate([np.empty(0, np.int64), *map(self._places_of, components.segments)])

    def rough_cosines(self, query: Floats) -> Floats:
        """From the signs alone: 48 bytes a component instead of 384, and enough to choose candidates."""
        differing = np.zeros(self.vectors.size, np.uint16)
        for column, word in zip(self._sign_columns, _signs(query), strict=False):
            differing += np.bitwise_count(column ^ word)
        cosines: Floats = np.cos(np.pi * np.arange(len(query) + 1) / len(query))[differing]
        return cosines

    def cosines(self, query: Floats, places: Ints) -> Floats:
        blank = np.zeros(len(query), np.int8)
        vectors = [self.vectors.values("vector", place) if place >= 0 else blank for place in places.tolist()]
        cosines: Floats = np.array(vectors, np.float32).reshape(-1, len(query)) @ query / _SCALE
        return cosines

    def _places_of(self, segment: Segment) -> Ints:
        if segment not in self._places:
            self._places[segment] = _rows_among(self._owners, self._rows, segment)
        return self._places[segment]


def _rows_among(owners: Ints, rows: Ints, components: Segment) -> Ints:
    return followed_by(rows, -1).take(find(owners, components.numbers["meaning"]))


def _sign_columns(vectors: Index, first: int) -> Array:
    """Of the rows from `first` on."""
    is_new = np.arange(vectors.size) >= first
    parts = [segment.lists["signs"].where(new).values for segment, new in vectors.only(is_new).parts() if new[-1]]
    return np.ascontiguousarray(np.concatenate(parts).reshape(vectors.size - first, -1).T)


def _signs(vector: Array) -> Array:
    return np.packbits(vector > 0).view(np.uint64)
