"""Keeping one index in step with files: only what differs in content is parsed again."""

import logging
import os
import stat
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from xxhash import xxh3_64_intdigest

from waypost_model.errors import InputError
from waypost_model.index.indexing import LARGEST_SOURCE, Recipe, segment_of, source_text
from waypost_model.index.segment import Row, Segment
from waypost_model.index.store import Stamp, Store, Stored
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress
from waypost_server.workspace.chore import CachedChore, Steps

FILES_PER_JOB = 200
SAVE_EVERY_JOBS = 25
_UNSETTLED = 0
_SETTLING_NANOSECONDS = 2 * 10**9  # a second write within the clock's grain would leave the same time

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Visit:
    path: str
    modified: int
    size: int
    known: Stamp | None
    buffer: str | None


class Ledger(CachedChore):
    def __init__(self, root: Path, recipe: Recipe, cache: Path, buffers: Mapping[str, str]) -> None:
        super().__init__(Store(cache / recipe.name))
        self.title = recipe.name
        self._root, self._recipe, self._buffers = root, recipe, buffers
        self._listed: set[str] = set()
        self._doubted: set[str] | None = None

    def doubt(self, listed: set[str], paths: Iterable[str] | None) -> None:
        """Have some paths looked at again, or with None, all of them."""
        self._listed = listed
        if paths is None or self._doubted is None:
            self._doubted = None
        else:
            self._doubted.update(filter(self._recipe.takes, paths))
        self.due = self._doubted != set()

    def is_quick(self) -> bool:
        self.load()
        return len(self._survey(set(filter(self._recipe.takes, self._listed)))[0]) <= FILES_PER_JOB

    def run(self, progress: Progress) -> Steps:
        self.load()
        doubted, self._doubted = self._doubted, set()
        if doubted is None:
            doubted = {*filter(self._recipe.takes, [*self._listed, *self._buffers]), *self.state.stamps}
        visits, gone = self._survey(doubted)
        if gone:
            stamps = {path: stamp for path, stamp in self.state.stamps.items() if path not in gone}
            self.state = Stored(self.state.index.updated(list(gone), None), stamps)
        jobs = chunks(visits, FILES_PER_JOB)
        results = in_workers(partial(_read, self._root, self._recipe), jobs)
        for number, (stamps, replaced, segment) in enumerate(results, 1):
            index = self.state.index.updated(replaced, segment) if replaced else self.state.index
            self.state = Stored(index, {**self.state.stamps, **stamps})
            if len(jobs) > 1:
                progress(f"Indexing {self.title}", min(number * FILES_PER_JOB, len(visits)), len(visits))
                if number % SAVE_EVERY_JOBS == 0 or number == len(jobs):
                    self.save()
                yield

    def _survey(self, paths: set[str]) -> tuple[list[_Visit], set[str]]:
        """The files whose time or size has changed, and those that are gone."""
        visits, gone, base = [], set(), f"{self._root}{os.sep}"
        settled = time.time_ns() - _SETTLING_NANOSECONDS
        for path in sorted(paths):
            known, buffer = self.state.stamps.get(path), self._buffers.get(path)
            try:
                status = os.lstat(base + path)
            except OSError as error:
                status = None
                if isinstance(error, PermissionError) and path in self._listed:  # of its folder; reading will say so
                    visits.append(_Visit(path, _UNSETTLED, 0, known, buffer))
                    continue
            if buffer is not None and (path in self._listed or status is None):
                visits.append(_Visit(path, _UNSETTLED, 0, known, buffer))
            elif status is None or path not in self._listed:
                gone |= {path} if known else set()
            elif not known or (known.modified, known.size) != (_changed_at(status), status.st_size):
                modified = _changed_at(status) if status.st_mtime_ns < settled else _UNSETTLED
                visits.append(_Visit(path, modified, status.st_size, known, None))
        return visits, gone


def _changed_at(status: os.stat_result) -> int:
    """Both times count: a copy can keep the first, and only the second tells of new permissions."""
    return (status.st_mtime_ns + status.st_ctime_ns) % 2**63


def _read(root: Path, recipe: Recipe, visits: Sequence[_Visit]) -> tuple[dict[str, Stamp], list[str], Segment | None]:
    """New stamps, the paths whose rows are replaced, and the rows that replace them."""
    stamps, replaced = {}, []
    rows: list[Row] = []
    for visit in visits:
        digest, problem = 0, ""
        try:
            data = _content(root, visit)
            digest = xxh3_64_intdigest(data)
            if visit.known and visit.known.digest == digest:
                stamps[visit.path] = Stamp(visit.modified, visit.size, digest, visit.known.problem)
                continue
            rows += recipe.rows(visit.path, source_text(data))
        except OSError as error:
            problem = f"unreadable: {error.strerror}"
        except InputError as error:
            problem = str(error)
        except Exception as error:  # one bad file never stops the rest
            log.exception("Cannot index %s", visit.path)
            problem = f"could not be parsed ({type(error).__name__})"
        stamps[visit.path] = Stamp(visit.modified, visit.size, digest, problem)
        replaced.append(visit.path)
    return stamps, replaced, segment_of(rows)


def _content(root: Path, visit: _Visit) -> bytes:
    if visit.buffer is not None:
        return visit.buffer.encode(errors="replace")
    path = root / visit.path
    if not stat.S_ISREG(path.lstat().st_mode):
        raise InputError("a symbolic link" if path.is_symlink() else "not a regular file")
    with path.open("rb") as stream:
        return stream.read(min(visit.size, LARGEST_SOURCE) + 4096)
