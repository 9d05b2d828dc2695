"""What the commits so far say about today's files."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Mask, Ragged, bounds_of, find, followed_by, max_by, ranges, sum_by
from waypost_model.index.snapshot import Index

DAY = 86_400
_LONGEST_RENAME_CHAIN = 64


@dataclass(frozen=True)
class Lineage:
    """The paths of all commits, numbered once, so that any moment of the history is cheap to look at."""

    commits: Index

    @property
    def paths(self) -> Ints:
        return self._numbered[0]

    @cached_property
    def touches(self) -> tuple[Ints, Ints]:
        """A commit and a path for each change of a file, oldest first."""
        changed = self._lists("paths")
        order = self._oldest_first(changed.owners)
        return changed.owners[order], self._numbered[1][order]

    @cached_property
    def renames(self) -> tuple[Ints, Ints, Ints]:
        """A commit, an old and a new path for each rename, oldest first."""
        commits, paths = self._lists("renames").owners[::2], self._numbered[2]
        order = self._oldest_first(commits)
        return commits[order], paths[::2][order], paths[1::2][order]

    @cached_property
    def names(self) -> Ints:
        """The key of each path's file name."""
        names = np.zeros(len(self.paths), np.int64)
        names[self._numbered[1]] = self._lists("names").values
        return names

    @cached_property
    def sizes(self) -> Ints:
        """How many Java files each commit changed."""
        return self._lists("paths").sizes

    @cached_property
    def has_parent(self) -> Mask:
        return self._lists("parents").sizes > 0

    @cached_property
    def _numbered(self) -> tuple[Ints, Ints, Ints]:
        """The distinct paths in order, and the number of each changed path and of each renamed one."""
        changed, renamed = self._lists("paths").values, self._lists("renames").values
        paths, numbers = np.unique(np.concatenate([changed, renamed]), return_inverse=True)
        return paths, numbers[: len(changed)], numbers[len(changed) :]

    def _oldest_first(self, commits: Ints) -> Ints:
        return np.lexsort((self.commits.owners[commits], self.commits.column("time")[commits]))

    def _lists(self, name: str) -> Ragged:
        if not self.commits.segments:
            return Ragged(np.empty(0, np.int64), np.zeros(1, np.int64))
        (segment,) = self.commits.segments
        return segment.lists[name]


@dataclass(frozen=True)
class Past:
    """The live rows of `commits`, tied to the live rows of `files` through any renames."""

    lineage: Lineage
    commits: Index
    files: Index

    @cached_property
    def touches(self) -> tuple[Ints, Ints]:
        """A commit and a file for each change of a file that still exists, oldest first."""
        commits, paths = self.lineage.touches
        files = self._file_of_path()[paths]
        kept = np.flatnonzero(self.commits.live[commits] & (files >= 0))
        return commits[kept], files[kept]

    @cached_property
    def age(self) -> Floats:
        """Each commit's age in days. The newest commit is "now", so a dormant project keeps its ranking."""
        times = self.commits.column("time")
        age: Floats = np.maximum(times.max(initial=0, where=self.commits.live) - times, 0) / DAY
        return age

    @cached_property
    def focus(self) -> Floats:
        """How much a commit says about each of its files: a sweep over hundreds says little, an import nothing."""
        focus: Floats = self.lineage.has_parent / np.maximum(self.lineage.sizes, 1) ** 0.5
        return focus

    @cached_property
    def soft_focus(self) -> Floats:
        """For choosing similar commits, where the message matters more than the size."""
        return self.focus**0.3

    def credit(self, per_commit: Array) -> Floats:
        """For each file, the sum of a value over its commits."""
        commits, files = self.touches
        return sum_by(files, per_commit[commits], self.files.size)

    def best_credit(self, per_commit: Array) -> Floats:
        commits, files = self.touches
        return max_by(files, per_commit[commits], self.files.size)

    def files_of(self, commits: Ints) -> tuple[Ints, Ints]:
        """The files of some commits: for each, the commit's place in `commits`, and the file."""
        which, touches = ranges(*self._touches_of_commit.take(commits, axis=0).T)
        return which, self.touches[1].take(touches)

    @cached_property
    def commits_by_file(self) -> Ragged:
        commits, files = self.touches
        order = np.sort(files << 32 | np.arange(len(files))) & 0xFFFFFFFF
        return Ragged(commits[order], bounds_of(np.bincount(files, minlength=self.files.size)))

    @cached_property
    def _touches_of_commit(self) -> Ints:
        """Where each commit's touches start and end."""
        commits = self.touches[0]
        starts = np.flatnonzero(np.diff(commits, prepend=-1))
        edges = np.zeros((self.commits.size, 2), np.int64)
        edges[commits[starts]] = np.stack([starts, followed_by(starts, len(commits))[1:]], axis=1)
        return edges

    def _file_of_path(self) -> Ints:
        lineage, rows = self.lineage, np.flatnonzero(self.files.live)
        file_of = np.full(len(lineage.paths), -1)
        places = find(lineage.paths, self.files.owners[rows])
        file_of[places[places >= 0]] = rows[places >= 0]

        commits, old, new = lineage.renames
        followed = self.commits.live[commits] & (file_of[old] < 0)
        successor = np.arange(len(lineage.paths))
        successor[old[followed]] = new[followed]
        for _ in range(_LONGEST_RENAME_CHAIN.bit_length()):
            successor = successor[successor]
        file_of = file_of[successor]

        # A move that git did not see, or that is not committed yet: the one file of that name takes over.
        names, first, copies = np.unique(self.files.column("name")[rows], return_index=True, return_counts=True)
        lost = np.flatnonzero(file_of < 0)
        heirs = find(names[copies == 1], lineage.names[lost])
        file_of[lost[heirs >= 0]] = rows[first[copies == 1]][heirs[heirs >= 0]]
        return file_of
