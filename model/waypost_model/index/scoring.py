"""BM25 over the fields of an index."""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Keys, Mask, places_of, relative, sum_by, sums_of_equal, table_of
from waypost_model.index.snapshot import Hits, Index

SATURATION = 1.2
LENGTH_BIAS = 0.75


@dataclass(frozen=True)
class Field:
    """A part of a row that is searched by itself. Fields share postings and differ by a salt on the keys."""

    name: str

    def __call__(self, keys: Keys) -> Keys:
        return keys ^ self._salt

    @cached_property
    def _salt(self) -> Keys:
        return np.array(crc32(self.name.encode()), np.uint32)


@dataclass(frozen=True)
class Matches:
    """Where some keys occur in one field; looked up once, and scored under any weights."""

    index: Index
    hits: Hits
    key_count: int
    length_column: str | None
    length_bias: float
    least_rows: int = 0
    """Rarity is taken as if there were this many rows: among a handful, no word would seem rare."""

    @cached_property
    def frequencies(self) -> Array:
        """In how many rows each key occurs."""
        return np.bincount(self.hits.key, minlength=self.key_count)

    @cached_property
    def occurrences(self) -> Floats:
        """How often each key occurs in all."""
        return sum_by(self.hits.key, self.hits.times, self.key_count)

    @cached_property
    def rarity(self) -> Floats:
        return rarity(self.frequencies, max(self.index.count, self.least_rows))

    def bm25(self, weights: Floats | float = 1.0) -> Floats:
        return self.total((self.rarity * weights).take(self.hits.key) * self._saturated)

    def bm25_shares(self, allowed: Mask | None = None) -> tuple[Ints, Floats]:
        """Only the rows that have a key, and each one's score as a share of the best."""
        rows, scores = sums_of_equal(self.hits.row, self.rarity.take(self.hits.key) * self._saturated)
        return rows, relative(scores if allowed is None else scores * allowed.take(rows))

    def presence(self, weights: Array) -> Floats:
        """For each row, the summed weight of the keys that it holds."""
        return self.total(weights.take(self.hits.key))

    def table(self, rows: Ints, keys: Ints) -> Floats:
        """How often some of the keys, given by their places, occur in some rows."""
        places = places_of(rows, self.index.size).take(self.hits.row)
        columns = places_of(keys, self.key_count).take(self.hits.key)
        return table_of(places, columns, self.hits.times, (len(rows), len(keys)))

    def total(self, per_hit: Array) -> Floats:
        return sum_by(self.hits.row, per_hit, self.index.size)

    @cached_property
    def _saturated(self) -> Floats:
        if self.length_column is None or not self.index.count:
            return saturated(self.hits.times, 1.0)
        lengths, mean = self.index.column(self.length_column), max(self.index.mean(self.length_column), 1)
        return saturated(self.hits.times, lengths.take(self.hits.row) / mean, self.length_bias)


def match(
    index: Index, field: Field, keys: Keys, length_column: str | None = None, length_bias: float = LENGTH_BIAS
) -> Matches:
    return Matches(index, index.hits(field(keys)), len(keys), length_column, length_bias)


def rarity(frequencies: Array, total: int) -> Floats:
    result: Floats = np.log1p((total - frequencies + 0.5) / (frequencies + 0.5))
    return result


def saturated(times: Array, relative_length: Array | float, length_bias: float = LENGTH_BIAS) -> Floats:
    damping = SATURATION * (1 - length_bias + length_bias * relative_length)
    result: Floats = times * (SATURATION + 1) / (times + damping)
    return result
