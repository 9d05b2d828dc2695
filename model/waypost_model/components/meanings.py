"""Encoder vectors of components, kept by the hash of their text: moving or editing code encodes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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
    vectors: Index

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
        if segment not in self._known:
            order, owners = self._by_owner
            self._known[segment] = followed_by(order, -1)[find(owners, segment.numbers["meaning"])]
        return self._known[segment]

    @cached_property
    def _by_owner(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.vectors.owners)
        return order, self.vectors.owners[order]

    @cached_property
    def _known(self) -> WeakKeyDictionary[Segment, Ints]:
        return WeakKeyDictionary()

    @cached_property
    def _sign_columns(self) -> Array:
        parts = [segment.lists["signs"].values.reshape(len(segment), -1) for segment in self.vectors.segments]
        return np.ascontiguousarray(np.concatenate(parts).T) if parts else np.empty((0, 0), np.uint64)


def _signs(vector: Array) -> Array:
    return np.packbits(vector > 0).view(np.uint64)
