"""Which commits changed each of today's files, followed through renames."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Mask, Ragged, bounds_of, find, followed_by, max_by, ranges, sum_by
from waypost_model.history.commits import Commits
from waypost_model.index.files import Files
from waypost_model.index.index import Index
from waypost_model.index.schema import ListColumn
from waypost_model.index.segment import identity
from waypost_model.pairs import stable_order

DAY = 86_400
_LONGEST_RENAME_CHAIN = 64


@dataclass(frozen=True, eq=False)
class CommitPaths:
    """The paths of all commits, numbered once. Files change far more often than the history, and leave this valid."""

    commits: Index

    @property
    def paths(self) -> Ints:
        """The sorted identities of the paths. A path's number is its position here."""
        return self._numbered[0]

    @cached_property
    def changes(self) -> tuple[Ints, Ints]:
        """A commit and a path for each change of a file, oldest first."""
        changed = self._lists(Commits.paths)
        order = self._oldest_first(changed.owners)
        return changed.owners[order], self._numbered[1][order]

    @cached_property
    def renames(self) -> tuple[Ints, Ints, Ints]:
        """A commit, an old path and a new path for each rename, oldest first."""
        commits, paths = self._lists(Commits.renames).owners[::2], self._numbered[2]
        order = self._oldest_first(commits)
        return commits[order], paths[::2][order], paths[1::2][order]

    def latest(self, path: str, existing: Mapping[int, str]) -> str | None:
        """Follow git's renames from a path to one of some that exist, which are given by their identities."""
        _, old, new = self.renames
        current = identity(path)
        for _ in range(_LONGEST_RENAME_CHAIN):
            if current in existing or not len(successors := new[self.paths[old] == current]):
                break
            current = int(self.paths[successors[-1]])
        return existing.get(current)

    @cached_property
    def names(self) -> Ints:
        """The key of each path's file name."""
        names = np.zeros(len(self.paths), np.int64)
        names[self._numbered[1]] = self._lists(Commits.names).values
        return names

    @cached_property
    def sizes(self) -> Ints:
        """How many source files each commit changed."""
        return self._lists(Commits.paths).sizes

    @cached_property
    def has_parent(self) -> Mask:
        return self._lists(Commits.parents).sizes > 0

    @cached_property
    def _numbered(self) -> tuple[Ints, Ints, Ints]:
        """The distinct paths in order, and the number of each changed path and of each renamed one."""
        changed, renamed = self._lists(Commits.paths).values, self._lists(Commits.renames).values
        paths, numbers = np.unique(np.concatenate([changed, renamed]), return_inverse=True)
        return paths, numbers[: len(changed)], numbers[len(changed) :]

    def _oldest_first(self, commits: Ints) -> Ints:
        return np.lexsort((self.commits.owners[commits], self.commits.column(Commits.time)[commits]))

    def _lists(self, column: ListColumn) -> Ragged:
        if not self.commits.segments:
            return Ragged(np.empty(0, np.int64), np.zeros(1, np.int64))
        (segment,) = self.commits.segments
        return segment.list_column(column)


@dataclass(frozen=True, eq=False)
class FileHistory:
    """Ties the live rows of `commits` to the live rows of `files`."""

    commit_paths: CommitPaths
    commits: Index
    files: Index

    @cached_property
    def changes(self) -> tuple[Ints, Ints]:
        """A commit and a file for each change of a file that still exists, oldest first."""
        commits, paths = self.commit_paths.changes
        files = self._with_namesakes(self._file_of_path())[paths]
        kept = np.flatnonzero(self.commits.live[commits] & (files >= 0))
        return commits[kept], files[kept]

    @cached_property
    def age(self) -> Floats:
        """Each commit's age in days. The newest commit counts as now, so a dormant project keeps its ranking."""
        times = self.commits.column(Commits.time)
        age: Floats = np.maximum(times.max(initial=0, where=self.commits.live) - times, 0) / DAY
        return age

    @cached_property
    def commit_size_weight(self) -> Floats:
        """How much each commit says about one of its files: little if it changed hundreds, nothing if it is a root."""
        weights: Floats = self.commit_paths.has_parent / np.maximum(self.commit_paths.sizes, 1) ** 0.5
        return weights

    @cached_property
    def soft_size_weight(self) -> Floats:
        """A milder weight for choosing similar commits, where the message matters more than the size."""
        return self.commit_size_weight**0.3

    def sum_by_file(self, per_commit: Array) -> Floats:
        commits, files = self.changes
        return sum_by(files, per_commit[commits], self.files.size)

    def max_by_file(self, per_commit: Array) -> Floats:
        commits, files = self.changes
        return max_by(files, per_commit[commits], self.files.size)

    def files_of(self, commits: Ints) -> tuple[Ints, Ints]:
        """List the files of some commits. For each, return the commit's position in `commits`, and the file."""
        which, changes = ranges(*self._changes_of_commit.take(commits, axis=0).T)
        return which, self.changes[1].take(changes)

    @cached_property
    def commits_by_file(self) -> Ragged:
        commits, files = self.changes
        return Ragged(commits[stable_order(files)], bounds_of(np.bincount(files, minlength=self.files.size)))

    @cached_property
    def _changes_of_commit(self) -> Ints:
        """Where each commit's run in `changes` starts and ends."""
        commits = self.changes[0]
        starts = np.flatnonzero(np.diff(commits, prepend=-1))
        edges = np.zeros((self.commits.size, 2), np.int64)
        edges[commits[starts]] = np.stack([starts, followed_by(starts, len(commits))[1:]], axis=1)
        return edges

    def _file_of_path(self) -> Ints:
        paths, rows = self.commit_paths, np.flatnonzero(self.files.live)
        file_of = np.full(len(paths.paths), -1)
        places = find(paths.paths, self.files.owners[rows])
        file_of[places[places >= 0]] = rows[places >= 0]

        commits, old, new = paths.renames
        followed = self.commits.live[commits] & (file_of[old] < 0)
        successor = np.arange(len(paths.paths))
        successor[old[followed]] = new[followed]
        for _ in range(_LONGEST_RENAME_CHAIN.bit_length()):
            successor = successor[successor]
        return file_of[successor]

    def _with_namesakes(self, file_of: Ints) -> Ints:
        """After a move that git did not see, or that is not committed yet, the only file of that name takes over."""
        paths, rows = self.commit_paths, np.flatnonzero(self.files.live)
        names, first, copies = np.unique(self.files.column(Files.name)[rows], return_index=True, return_counts=True)
        lost = np.flatnonzero(file_of < 0)
        namesakes = find(names[copies == 1], paths.names[lost])
        file_of[lost[namesakes >= 0]] = rows[first[copies == 1]][namesakes[namesakes >= 0]]
        return file_of
