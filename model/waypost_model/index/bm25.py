"""BM25 over one field of an index."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Keys, Mask, places_of, relative, sum_by, sums_of_equal, table_of
from waypost_model.index.index import Hits, Index
from waypost_model.index.schema import Field, NumberColumn

K1 = 1.2
DEFAULT_B = 0.75


@dataclass(frozen=True)
class Matches:
    """Where some terms occur in one field. They are looked up once, and can then be scored under any weights."""

    index: Index
    hits: Hits
    key_count: int
    length_column: NumberColumn | None
    b: float
    least_rows: int = 0
    """IDF is computed as if the index had at least this many rows, because among a handful no term would seem rare."""

    @cached_property
    def frequencies(self) -> Array:
        """The document frequency of each term."""
        return np.bincount(self.hits.key, minlength=self.key_count)

    @cached_property
    def occurrences(self) -> Floats:
        """How often each term occurs in all rows together."""
        return sum_by(self.hits.key, self.hits.times, self.key_count)

    @cached_property
    def idf(self) -> Floats:
        return idf(self.frequencies, max(self.index.count, self.least_rows))

    def bm25(self, weights: Floats | float = 1.0) -> Floats:
        """Score every row, with each term multiplied by its weight."""
        return self.total((self.idf * weights).take(self.hits.key) * self._saturated_tf)

    def bm25_shares(self, allowed: Mask | None = None) -> tuple[Ints, Floats]:
        """Return only the rows that hold a term, and each one's score as a share of the best."""
        rows, scores = sums_of_equal(self.hits.row, self.idf.take(self.hits.key) * self._saturated_tf)
        return rows, relative(scores if allowed is None else scores * allowed.take(rows))

    def presence(self, weights: Array) -> Floats:
        """For each row, sum the weights of the terms that it holds."""
        return self.total(weights.take(self.hits.key))

    def table(self, rows: Ints, terms: Ints) -> Floats:
        """Count some of the terms, given by their positions in the query, in some rows."""
        places = places_of(rows, self.index.size).take(self.hits.row)
        columns = places_of(terms, self.key_count).take(self.hits.key)
        return table_of(places, columns, self.hits.times, (len(rows), len(terms)))

    def total(self, per_hit: Array) -> Floats:
        """For each row, sum a value over its hits."""
        return sum_by(self.hits.row, per_hit, self.index.size)

    @cached_property
    def _saturated_tf(self) -> Floats:
        if self.length_column is None or not self.index.count:
            return saturated_tf(self.hits.times, 1.0)
        lengths, mean = self.index.column(self.length_column), max(self.index.mean(self.length_column), 1)
        return saturated_tf(self.hits.times, lengths.take(self.hits.row) / mean, self.b)


def match(
    index: Index,
    field: Field,
    terms: Keys,
    length_column: NumberColumn | None = None,
    b: float = DEFAULT_B,
    least_rows: int = 0,
) -> Matches:
    return Matches(index, index.hits(field(terms)), len(terms), length_column, b, least_rows)


def idf(frequencies: Array, total: int) -> Floats:
    result: Floats = np.log1p((total - frequencies + 0.5) / (frequencies + 0.5))
    return result


def saturated_tf(times: Array, relative_length: Array | float, b: float = DEFAULT_B) -> Floats:
    damping = K1 * (1 - b + b * relative_length)
    result: Floats = times * (K1 + 1) / (times + damping)
    return result
