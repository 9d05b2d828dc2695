"""The job that keeps one index of a library, which all workspaces share. A changed library is indexed anew."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from waypost_model.code_digest import code_digest
from waypost_model.components.extract.libraries import Library
from waypost_model.components.index.rows import Components
from waypost_model.components.index.usage import Usage
from waypost_model.errors import InputError
from waypost_model.index.index import Index
from waypost_model.index.schema import Schema
from waypost_model.index.segment import Segment
from waypost_model.index.store import IndexState, Stamp, Store
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress
from waypost_server.workspace.events import Event, FilesChanged, IndexUpdated, InputChanged
from waypost_server.workspace.job import CachedIndexer, Priority, Steps, signatures

SOURCES_PER_BATCH = 250


@dataclass(frozen=True)
class LibraryIndexSpec:
    name: str
    title: str
    schema: type[Schema]
    priority: Priority
    sources: Callable[[Library], list[str]]
    read: Callable[[Library, Sequence[str]], Segment | None]


API = LibraryIndexSpec("api", "{}", Components, Priority.LIBRARIES, Library.api, Library.components)
API_USAGE = LibraryIndexSpec("api-usage", "usage in {}", Usage, Priority.LIBRARY_USAGE, Library.sources, Library.usage)


class LibraryIndexer(CachedIndexer):
    def __init__(self, spec: LibraryIndexSpec, library: Library, label: str, cache: Path) -> None:
        super().__init__(Store(cache / spec.name, spec.schema, code_digest(Library.__module__)))
        self.title, self.priority, self.root = spec.title.format(label), spec.priority, library.location
        self._spec, self._library = spec, library

    def reacts_to(self, event: Event) -> bool:
        return isinstance(event, FilesChanged) or event == InputChanged(None, self._library.location)

    def is_quick(self) -> bool:
        self.load()
        with suppress(InputError, OSError):
            is_cached = self._library.version() in self.state.stamps
            return is_cached or len(self._spec.sources(self._library)) <= SOURCES_PER_BATCH
        return True

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        self.inputs, self.note = signatures([self._library.location]), ""
        self.load(events)
        try:
            stamps = {self._library.version(): Stamp(0, 0, 0)}
            if stamps != self.state.stamps:
                yield from self._index(stamps, progress)
        except InputError as error:
            self.state, self.note = IndexState(), f"The library {self._library.location} is left out: {error}."
        yield IndexUpdated(self.root, self)

    def _index(self, stamps: dict[str, Stamp], progress: Progress) -> Steps:
        batches, segments = chunks(self._spec.sources(self._library), SOURCES_PER_BATCH), []
        for number, segment in enumerate(in_workers(partial(self._spec.read, self._library), batches), 1):
            segments += [segment] if segment else []
            progress(f"Indexing {self.title}", number, len(batches))
            yield None
        self.state = IndexState(Index.of(segments).compacted(), stamps)
        self.save()
