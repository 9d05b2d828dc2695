"""Everything that a report is ranked against, at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Keys, max_by, ranges
from waypost_model.history.file_history import CommitPaths, FileHistory
from waypost_model.index.index import Index
from waypost_model.index.schema import NumberColumn


@dataclass(frozen=True)
class FileGroups:
    """The live files, sorted by one of their numbers so that files can be found by it."""

    values: Ints
    rows: Ints
    size: int
    """The size of the index, dead rows included."""

    def members(self, values: Ints | Keys) -> tuple[Ints, Ints]:
        """Find the files that have any of `values`. For each, return the position of its value, and the file."""
        values = values.astype(np.int64)
        which, places = ranges(self.values.searchsorted(values), self.values.searchsorted(values, "right"))
        return which, self.rows.take(places)

    def sizes(self, values: Ints | Keys) -> Ints:
        values = values.astype(np.int64)
        return self.values.searchsorted(values, "right") - self.values.searchsorted(values)

    def max_in_group(self, scores: Array) -> Floats:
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
    commit_paths: CommitPaths

    @staticmethod
    def empty() -> "Corpus":
        return Corpus(Index(), Index(), Index(), CommitPaths(Index()))

    @cached_property
    def history(self) -> FileHistory:
        return FileHistory(self.commit_paths, self.commits, self.files)

    def by(self, column: NumberColumn) -> FileGroups:
        if column not in self._groups:
            rows = np.flatnonzero(self.files.live)
            values = self.files.column(column)[rows]
            order = np.argsort(values)
            self._groups[column] = FileGroups(values[order], rows[order], self.files.size)
        return self._groups[column]

    @cached_property
    def _groups(self) -> dict[NumberColumn, FileGroups]:
        return {}
