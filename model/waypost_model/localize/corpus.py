"""Everything that a report is ranked against, at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Keys, max_by, ranges
from waypost_model.history.past import Lineage, Past
from waypost_model.index.snapshot import Index


@dataclass(frozen=True)
class Grouping:
    """The live files, sorted by one of their numbers so that files can be found by it."""

    values: Ints
    rows: Ints
    size: int
    """Of the index, dead rows included."""

    def members(self, values: Ints | Keys) -> tuple[Ints, Ints]:
        """The files that have any of `values`: for each, which value, and the file."""
        values = values.astype(np.int64)
        which, places = ranges(self.values.searchsorted(values), self.values.searchsorted(values, "right"))
        return which, self.rows.take(places)

    def sizes(self, values: Ints | Keys) -> Ints:
        values = values.astype(np.int64)
        return self.values.searchsorted(values, "right") - self.values.searchsorted(values)

    def spread_best(self, scores: Array) -> Floats:
        """For each file, the best score in its group."""
        return max_by(self.numbers, scores, self.size + 1).take(self.numbers)

    @cached_property
    def numbers(self) -> Ints:
        """For each file, the number of its group, from 1; dead rows share 0."""
        numbers = np.zeros(self.size, np.int64)
        numbers[self.rows] = np.cumsum(np.diff(self.values, prepend=-1) != 0)
        return numbers


@dataclass(frozen=True, eq=False)
class Corpus:
    files: Index
    messages: Index
    commits: Index
    lineage: Lineage

    @cached_property
    def past(self) -> Past:
        return Past(self.lineage, self.commits, self.files)

    def by(self, column: str) -> Grouping:
        if column not in self._groupings:
            rows = np.flatnonzero(self.files.live)
            values = self.files.column(column)[rows]
            order = np.argsort(values)
            self._groupings[column] = Grouping(values[order], rows[order], self.files.size)
        return self._groupings[column]

    @cached_property
    def _groupings(self) -> dict[str, Grouping]:
        return {}
