"""The job that keeps the indexes of libraries, which all workspaces share. A changed library is indexed anew."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from waypost_model.code_digest import code_digest
from waypost_model.components.extract.libraries import Library, Part
from waypost_model.components.index.rows import Components
from waypost_model.errors import InputError
from waypost_model.index.index import Index
from waypost_model.index.store import IndexState, Stamp, Store
from waypost_model.parallel import in_workers
from waypost_model.progress import Progress
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.events import Event, FilesChanged, InputChanged, LibrariesChanged, Rescan
from waypost_server.workspace.job import CachedIndex, Job, Priority, Steps, signatures

SMALL_LIBRARIES = 200_000
"""Up to this many bytes are indexed in a moment, and without starting a process."""


@dataclass
class IndexedLibrary:
    library: Library
    cached: CachedIndex
    label: str
    is_jdk: bool
    is_folder: bool
    problem: str = ""
    """Why it is left out, wholly or in part."""


class _Task(NamedTuple):
    library: Library
    number: int
    part_count: int


@dataclass
class _Outdated:
    indexed: IndexedLibrary
    version: str
    part_count: int
    parts: list[Part | str] = field(default_factory=list)


class LibraryIndexer(Job):
    title = "libraries"
    priority = Priority.LIBRARIES

    def __init__(self, locations: Callable[[], Mapping[Path, object]]) -> None:
        self.by_location: dict[Path, IndexedLibrary] = {}
        self._locations = locations

    def reacts_to(self, event: Event) -> bool:
        if isinstance(event, InputChanged):
            return event.file in self.inputs
        return isinstance(event, LibrariesChanged) or (
            event.root in self.by_location and isinstance(event, FilesChanged | Rescan)
        )

    def is_quick(self) -> bool:
        return _is_small(self._outdated())

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        outdated = self._outdated()
        owners = [each for each in outdated for _ in range(each.part_count)]
        tasks = [_Task(each.indexed.library, n, each.part_count) for each in outdated for n in range(each.part_count)]
        parts = map(_read, tasks) if _is_small(outdated) else in_workers(_read, tasks)
        for done, (owner, part) in enumerate(zip(owners, parts, strict=True), 1):
            owner.parts.append(part)
            if len(owner.parts) == owner.part_count:
                _store(owner)
            progress("Indexing libraries", done, len(tasks))
            yield None

    def _outdated(self) -> list[_Outdated]:
        """Open each library's cache, and list those for which it does not hold."""
        known, outdated = self.by_location, []
        self.by_location = {path: known.get(path) or _opened(Library(path)) for path in self._locations()}
        self.inputs = signatures(self.by_location)
        for indexed in self.by_location.values():
            try:
                version = indexed.library.version()
            except InputError as error:
                indexed.cached.state, indexed.problem = IndexState(), str(error)
                continue
            indexed.cached.load()
            if stamp := indexed.cached.state.stamps.get(version):
                indexed.problem = stamp.problem
            else:
                outdated.append(_Outdated(indexed, version, indexed.library.part_count()))
        return outdated


def _opened(library: Library) -> IndexedLibrary:
    store = Store(cache_for(library.location) / "api", Components, code_digest(Library.__module__))
    return IndexedLibrary(library, CachedIndex(store), library.label, library.is_jdk, library.is_folder)


def _is_small(outdated: list[_Outdated]) -> bool:
    sizes = (each.indexed.library.location.stat().st_size for each in outdated)
    return all(each.part_count == 1 for each in outdated) and sum(sizes) <= SMALL_LIBRARIES


def _read(task: _Task) -> Part | str:
    try:
        return task.library.part(task.number, task.part_count)
    except InputError as error:
        return str(error)


def _store(outdated: _Outdated) -> None:
    parts = [part for part in outdated.parts if isinstance(part, Part)]
    unreadable = sum(part.unreadable for part in parts)
    refusal = next((part for part in outdated.parts if isinstance(part, str)), "")
    problem = refusal or f"in part, since {unreadable:,} of its files cannot be read" * bool(unreadable)
    index = Index.of([part.segment for part in parts if part.segment]).compacted()
    indexed, outdated.parts = outdated.indexed, []
    indexed.cached.state, indexed.problem = IndexState(index, {outdated.version: Stamp(0, 0, 0, problem)}), problem
    indexed.cached.save()
