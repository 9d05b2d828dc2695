"""The libraries of all folders: those that settings name, the JDK, and the builds' source jars."""

from collections.abc import Callable, Sequence
from pathlib import Path

from waypost_model.components.extract.libraries import Library
from waypost_model.components.index.component_source import ComponentSource, Origin
from waypost_model.progress import Progress
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.classpath.jdk import find_jdk
from waypost_server.workspace.classpath.source_jars import (
    declared_dependencies,
    download_folders,
    find_source_jars,
    is_dependency_file,
)
from waypost_server.workspace.encoder_loader import EncoderLoader
from waypost_server.workspace.events import BuildChanged, Event, FilesChanged, InputChanged, Rescan, SettingsChanged
from waypost_server.workspace.folder import Folder
from waypost_server.workspace.indexers.libraries import API, API_USAGE, LibraryIndexer
from waypost_server.workspace.indexers.vectors import ArchiveVectorIndexer, VectorIndexer
from waypost_server.workspace.job import Job, Priority, Steps, signatures
from waypost_server.workspace.settings import Settings


class IndexedLibrary:
    def __init__(self, library: Library, loader: EncoderLoader) -> None:
        self.library, self.label = library, library.label
        self.for_tests = self.is_folder = False
        cache = cache_for(library.location)
        self.components, self.usage = (LibraryIndexer(spec, library, self.label, cache) for spec in (API, API_USAGE))
        indexer = VectorIndexer if library.is_folder else ArchiveVectorIndexer
        self.vectors = indexer(self.label, cache / "api-vectors", loader, self.components)

    def source(self) -> ComponentSource:
        indexes = self.components.index, self.usage.index
        return ComponentSource(Origin.LIBRARY, self.label, self.library.location, *indexes, self.for_tests)


class LibrarySet(Job):
    title = "list of libraries"
    priority = Priority.COMPONENTS

    def __init__(
        self, folders: Callable[[], list[Folder]], settings: Callable[[], list[Settings]], loader: EncoderLoader
    ) -> None:
        self.by_location: dict[Path, IndexedLibrary] = {}
        self._folders, self._settings, self._loader = folders, settings, loader

    def reacts_to(self, event: Event) -> bool:
        if isinstance(event, FilesChanged):
            return any(map(is_dependency_file, event.paths))
        return isinstance(event, BuildChanged | SettingsChanged | InputChanged | Rescan)

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        declared = {
            dependency
            for folder in self._folders()
            for dependency in declared_dependencies(folder.root, folder.lister.listing.build_files)
        }
        self.inputs = signatures(folder for dependency in declared for folder in download_folders(dependency))
        for_tests = find_source_jars(declared)
        for_tests |= {path: False for settings in self._settings() for path in settings.libraries}
        has_jdk = any(Library(path).is_jdk for path in for_tests)
        if not has_jdk and (jdk := find_jdk()):
            for_tests, has_jdk = {jdk: False} | for_tests, True
        self.note = "" if has_jdk else "The JDK's src.zip was not found; name it under `libraries`."
        known = self.by_location
        self.by_location = {path: known.get(path) or IndexedLibrary(Library(path), self._loader) for path in for_tests}
        for path, library in self.by_location.items():
            library.for_tests, library.is_folder = for_tests[path], library.library.is_folder
        yield None
