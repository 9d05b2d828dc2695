"""The job that keeps the catalog's entries located and searchable."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from waypost_model.components.catalog.entry import Place
from waypost_model.components.catalog.lookup import Catalog
from waypost_model.components.catalog.tracking import TrackedEntry, track
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.index.rows import component_segment
from waypost_model.errors import WaypostError
from waypost_model.index.index import Index
from waypost_model.localize.corpus import Corpus
from waypost_model.progress import Progress
from waypost_server.workspace.catalog_file import CATALOG_FILE, read_catalog
from waypost_server.workspace.codebase import FolderCodebase
from waypost_server.workspace.events import (
    BuffersChanged,
    Event,
    FilesChanged,
    FilesListed,
    IndexUpdated,
    InputChanged,
    OtherFileMoved,
)
from waypost_server.workspace.indexers.listing import FileLister
from waypost_server.workspace.job import Job, Priority, Steps, signatures

MOST_UNWATCHED = 500
"""The files of entries in ignored folders have no watcher, so each request looks at them."""


class CatalogIndexer(Job):
    title = "catalog"
    priority = Priority.COMPONENTS
    root: Path

    def __init__(self, lister: FileLister, buffers: Mapping[str, str], corpus: Callable[[], Corpus]) -> None:
        self.root, self._lister, self._buffers, self._corpus = lister.root, lister, buffers, corpus
        self.index = Index()
        self.catalog = Catalog()
        self._paths: set[str] = set()
        """The files that entries were stored with or found in."""
        self._has_displaced_entries = False

    def reacts_to(self, event: Event) -> bool:
        match event:
            case FilesChanged(paths=paths) | BuffersChanged(paths=paths):
                return not (paths.isdisjoint(self._paths) and paths.isdisjoint({CATALOG_FILE, ".waypost"}))
            case OtherFileMoved(path=path):
                return path in self._paths
            case InputChanged(file=file):
                return file in self.inputs
            case IndexUpdated(indexer=Job(priority=Priority.FILES)):
                return self._has_displaced_entries
        return isinstance(event, FilesListed) and bool(self._paths)

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        try:
            sheet = read_catalog(self.root)
            entries = sheet.entries
            self.note = (
                f"A row of the catalog is left out: {CATALOG_FILE}, {sheet.problems[0]}." if sheet.problems else ""
            )
        except WaypostError as error:
            entries, self.note = [], f"The catalog is not used: {error}."
        unlisted = {place.path for entry in entries if (place := entry.place)} - self._lister.listing.files
        self.inputs = signatures(self.root / path for path in sorted(unlisted)[:MOST_UNWATCHED])
        code = FolderCodebase(self.root, self._buffers, self._corpus)
        tracked = [track(entry, code) for entry in entries]
        present = [_as_component(each) for each in tracked if not each.missing]
        self.index, self.catalog = Index.of([component_segment(present)] if present else []), Catalog(tracked)
        self._paths = {place.path for entry in (*entries, *(each.entry for each in tracked)) if (place := entry.place)}
        self._has_displaced_entries = code.has_used_index
        yield IndexUpdated(self.root, self)


def _as_component(tracked: TrackedEntry) -> ParsedComponent:
    """What the team declared overrides what the code shows."""
    entry, place = tracked.entry, tracked.entry.place or Place(tracked.entry.location, None)
    plain = Component(entry.name, signature=entry.signature, path=place.path, line=place.line or 0)
    parsed = tracked.parsed or ParsedComponent(plain)
    declared = tuple(name for name, value in entry.facets.items() if parsed.component.facets.get(name) != value)
    component = replace(
        parsed.component,
        name=entry.name,
        summary=entry.summary,
        facets=dict(entry.facets),
        declared=declared,
        code_name=parsed.component.name,
    )
    return ParsedComponent(component, f"{parsed.doc} {entry.facets.get('domain', '')}", parsed.code)
