"""Keeping one index in step with files: only what differs in content is parsed again."""

import logging
import stat
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path

from xxhash import xxh3_64_intdigest

from waypost_model.errors import InputError
from waypost_model.index.indexing import LARGEST_SOURCE, Recipe, segment_of, source_text
from waypost_model.index.segment import Row, Segment
from waypost_model.index.store import Stamp, Store, Stored
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress
from waypost_server.workspace.chore import CachedChore, Steps
from waypost_server.workspace.sightings import UNSETTLED, Sightings

FILES_PER_JOB = 200
SAVE_EVERY_JOBS = 25

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Visit:
    path: str
    modified: int
    size: int
    known: Stamp | None
    buffer: str | None


class Ledger(CachedChore):
    def __init__(
        self, root: Path, recipe: Recipe, cache: Path, buffers: Mapping[str, str], sightings: Sightings
    ) -> None:
        super().__init__(Store(cache / recipe.name))
        self.title = recipe.name
        self._root, self._recipe, self._buffers, self._sightings = root, recipe, buffers, sightings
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
        visits, _ = self._survey(set(filter(self._recipe.takes, self._listed)))
        # A file that was indexed before its time had settled is read again, but hardly ever parsed.
        changed = [visit for visit in visits if not visit.known or visit.known[:2] != (UNSETTLED, visit.size)]
        return len(changed) <= FILES_PER_JOB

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
        visits, gone, stamps = [], set(), self.state.stamps
        for path in paths:
            known, buffer, seen = stamps.get(path), self._buffers.get(path), self._sightings[path]
            if buffer is not None and (path in self._listed or seen is None):
                visits.append(_Visit(path, UNSETTLED, 0, known, buffer))
            elif seen is None or path not in self._listed:
                gone |= {path} if known else set()
            elif not known or known[:2] != seen or seen.modified == UNSETTLED:
                visits.append(_Visit(path, *seen, known, None))
        return sorted(visits, key=attrgetter("path")), gone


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
    if not stat.S_ISREG((status := path.lstat()).st_mode):
        raise InputError("a symbolic link" if path.is_symlink() else "not a regular file")
    with path.open("rb") as stream:
        return stream.read(min(status.st_size, LARGEST_SOURCE) + 4096)
