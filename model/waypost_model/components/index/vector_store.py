"""The sentence vectors of components. They are stored by their text, so moving or editing code encodes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, find, followed_by
from waypost_model.components.index.rows import Components
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.index import Index
from waypost_model.index.schema import ListColumn, Schema
from waypost_model.index.segment import Row, Segment

_NO_KEYS = np.empty(0, np.uint32)
_SCALE = 400  # entries of a unit vector of this length stay well under 127 / 400


class Vectors(Schema):
    """A row is owned by the text that it encodes."""

    vector = ListColumn(np.int8)
    signs = ListColumn(np.uint64)
    """One bit for each entry of the vector."""


def encoded(encoder: Encoder, texts: Sequence[str], batch: int = 1) -> Segment:
    vectors = np.clip(np.rint(encoder.encode(texts, batch) * _SCALE), -127, 127).astype(np.int8)
    lists = [{Vectors.vector: vector, Vectors.signs: _signs(vector)} for vector in vectors]
    return Segment.of(Vectors, [Row(text, _NO_KEYS, {}, both) for text, both in zip(texts, lists, strict=True)])


@dataclass(frozen=True, eq=False)
class VectorStore:
    vectors: Index = field(default_factory=Index)
    _owners: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The identities of the texts, sorted."""
    _rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The row of each of those texts."""
    _sign_columns: Array = field(default_factory=lambda: np.empty((0, 0), np.uint64))
    _places: WeakKeyDictionary[Segment, Ints] = field(default_factory=WeakKeyDictionary)

    def grown_to(self, vectors: Index) -> "VectorStore":
        """Where `vectors` only adds rows, as after an edit, all that is worked out so far is kept."""
        known = self.vectors.size
        if not np.array_equal(vectors.owners[:known], self.vectors.owners):
            return VectorStore().grown_to(vectors)
        if vectors.size == known:
            return replace(self, vectors=vectors)
        rows = known + np.argsort(vectors.owners[known:])
        owners, places = vectors.owners[rows], WeakKeyDictionary[Segment, Ints]()
        for segment, old in self._places.copy().items():
            places[segment] = np.maximum(old, _rows_among(owners, rows, segment))
        slots, signs = self._owners.searchsorted(owners), _sign_columns(vectors, known)
        return VectorStore(
            vectors,
            np.insert(self._owners, slots, owners),
            np.insert(self._rows, slots, rows),
            np.concatenate([self._sign_columns, signs], axis=1) if known else signs,
            places,
        )

    def rows_of(self, components: Index) -> Ints:
        """For each component, return its row among the vectors, or -1."""
        return np.concatenate([np.empty(0, np.int64), *map(self._places_of, components.segments)])

    def rough_cosines(self, query: Floats) -> Floats:
        """Estimate cosines from the signs alone, which are an eighth of the size and suffice to choose candidates."""
        differing = np.zeros(self.vectors.size, np.uint16)
        for column, word in zip(self._sign_columns, _signs(query), strict=False):
            differing += np.bitwise_count(column ^ word)
        cosines: Floats = np.cos(np.pi * np.arange(len(query) + 1) / len(query))[differing]
        return cosines

    def cosines(self, query: Floats, places: Ints) -> Floats:
        blank = np.zeros(len(query), np.int8)
        vectors = [self.vectors.values(Vectors.vector, place) if place >= 0 else blank for place in places.tolist()]
        cosines: Floats = np.array(vectors, np.float32).reshape(-1, len(query)) @ query / _SCALE
        return cosines

    def _places_of(self, segment: Segment) -> Ints:
        if segment not in self._places:
            self._places[segment] = _rows_among(self._owners, self._rows, segment)
        return self._places[segment]


def _rows_among(owners: Ints, rows: Ints, components: Segment) -> Ints:
    return followed_by(rows, -1).take(find(owners, components.column(Components.encoder_text)))


def _sign_columns(vectors: Index, first: int) -> Array:
    """Lay the signs of the rows from `first` on out by column, which is how they are scanned."""
    is_new = np.arange(vectors.size) >= first
    parts = [
        segment.list_column(Vectors.signs).where(new).values for segment, new in vectors.only(is_new).parts() if new[-1]
    ]
    return np.ascontiguousarray(np.concatenate(parts).reshape(vectors.size - first, -1).T)


def _signs(vector: Array) -> Array:
    return np.packbits(vector > 0).view(np.uint64)
