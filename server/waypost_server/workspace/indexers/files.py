"""The job that keeps one index of source files current. Only a file whose content differs is parsed again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from pathlib import Path

from xxhash import xxh3_64_intdigest

from waypost_model.confinement import inside
from waypost_model.errors import InputError, WaypostError
from waypost_model.index.segment import Segment
from waypost_model.index.source_rows import SourceIndexSpec, source_text
from waypost_model.index.store import IndexState, Stamp, Store
from waypost_model.languages.paths import folder_of
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress
from waypost_server.workspace.events import BuffersChanged, Event, FilesChanged, FilesListed, IndexUpdated
from waypost_server.workspace.indexers.listing import FileLister
from waypost_server.workspace.job import CachedIndexer, Priority, Steps
from waypost_server.workspace.stat_cache import UNSETTLED
from waypost_server.workspace.texts import source_bytes

FILES_PER_BATCH = 200
SAVE_EVERY_BATCHES = 25


@dataclass(frozen=True, slots=True)
class _ChangedFile:
    path: str
    modified: int
    size: int
    known: Stamp | None
    buffer: str | None

    @property
    def has_same_size(self) -> bool:
        return self.known is not None and self.known.size == self.size


@dataclass
class _Parsed:
    stamps: dict[str, Stamp] = field(default_factory=dict)
    replaced: list[str] = field(default_factory=list)
    """The paths whose rows the segment replaces."""
    segment: Segment | None = None
    failures: list[str] = field(default_factory=list)
    """What went wrong through no fault of a file. Such a file gets no stamp that would keep it from a retry."""


class FileIndexer(CachedIndexer):
    root: Path

    def __init__(
        self, spec: SourceIndexSpec, priority: Priority, lister: FileLister, cache: Path, buffers: Mapping[str, str]
    ) -> None:
        super().__init__(Store(cache / spec.name, spec.schema))
        self.title, self.priority, self.root = spec.name, priority, lister.root
        self.has_caught_up = False
        """Whether it has been through all the files at least once."""
        self._spec, self._lister, self._buffers = spec, lister, buffers

    def reacts_to(self, event: Event) -> bool:
        if isinstance(event, FilesChanged | BuffersChanged):
            return any(map(self._spec.takes, event.paths))
        return isinstance(event, FilesListed)

    def is_quick(self) -> bool:
        self.load()
        changed, _ = self._compare(self._all_paths())
        # A file that was indexed before its time had settled is read again, but hardly ever parsed.
        return sum(not file.known or file.known[:2] != (UNSETTLED, file.size) for file in changed) <= FILES_PER_BATCH

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        self.load(events)
        if not self._lister.has_listed:
            return
        changed, gone = self._compare(self._paths_in(events))
        if gone:
            stamps = {path: stamp for path, stamp in self.state.stamps.items() if path not in gone}
            self.state = IndexState(self.index.updated(list(gone), None), stamps)
        # A file of the same size is most often only touched or checked out again, and hashing it needs no worker.
        touched = chunks([file for file in changed if file.has_same_size], FILES_PER_BATCH)
        edited = chunks([file for file in changed if not file.has_same_size], FILES_PER_BATCH)
        parse, batches, failures = partial(_parse, self.root, self._spec), touched + edited, []
        for number, parsed in enumerate(chain(map(parse, touched), in_workers(parse, edited)), 1):
            index = self.index.updated(parsed.replaced, parsed.segment) if parsed.replaced else self.index
            self.state = IndexState(index, {**self.state.stamps, **parsed.stamps})
            failures += parsed.failures
            if len(batches) > 1:
                progress(f"Indexing {self.title}", min(number * FILES_PER_BATCH, len(changed)), len(changed))
                if number % SAVE_EVERY_BATCHES == 0 or number == len(batches):
                    self.save()
                yield None
        self.has_caught_up = True
        yield IndexUpdated(self.root, self)
        if failures:
            raise WaypostError(failures[0])

    def _paths_in(self, events: Sequence[Event]) -> set[str]:
        named = [event.paths for event in events if isinstance(event, FilesChanged | BuffersChanged)]
        if len(named) < len(events):
            return self._all_paths()
        return {path for paths in named for path in paths if self._spec.takes(path)}

    def _all_paths(self) -> set[str]:
        indexed = self.state.stamps.keys()
        return {*filter(self._spec.takes, [*(self._lister.listing.files - indexed), *self._buffers]), *indexed}

    def _compare(self, paths: set[str]) -> tuple[list[_ChangedFile], set[str]]:
        """Return the files whose time or size has changed, and those that are gone."""
        changed, gone = [], set()
        stamps, listed, stats = self.state.stamps, self._lister.listing.files, self._lister.stats
        for path in paths:
            known, buffer, seen = stamps.get(path), self._buffers.get(path), stats[path]
            if buffer is not None and (path in listed or seen is None):
                changed.append(_ChangedFile(path, UNSETTLED, 0, known, buffer))
            elif seen is None or path not in listed:
                gone |= {path} if known else set()
            elif not known or known[:2] != seen or seen.modified == UNSETTLED:
                changed.append(_ChangedFile(path, *seen, known, None))
        return sorted(changed, key=attrgetter("path")), gone


def _parse(root: Path, spec: SourceIndexSpec, files: Sequence[_ChangedFile]) -> _Parsed:
    parsed, rows, stays_inside = _Parsed(), list[object](), cache(partial(inside, root))
    for file in files:
        modified, digest, problem = file.modified, 0, ""
        try:
            if file.buffer is None and not stays_inside(folder_of(file.path)):
                raise InputError("behind a symbolic link")
            data = source_bytes(root / file.path) if file.buffer is None else file.buffer.encode(errors="replace")
            digest = xxh3_64_intdigest(data)
            if file.known and file.known.digest == digest:
                parsed.stamps[file.path] = Stamp(modified, file.size, digest, file.known.problem)
                continue
            rows += spec.read(file.path, source_text(data))
        except (PermissionError, FileNotFoundError) as error:
            problem = f"unreadable: {error.strerror}"
        except InputError as error:
            problem = str(error)
        except Exception as error:  # the other files are indexed all the same
            modified, digest, problem = UNSETTLED, 0, f"{type(error).__name__}: {error}".rstrip(": ")
            parsed.failures.append(f"{file.path}: {problem}")
        parsed.stamps[file.path] = Stamp(modified, file.size, digest, problem)
        parsed.replaced.append(file.path)
    parsed.segment = spec.segment(rows) if rows else None
    return parsed
