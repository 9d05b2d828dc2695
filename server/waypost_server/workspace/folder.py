"""One workspace folder: its jobs, and how their results make a snapshot."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from waypost_model.components.extract.history_facets import HistoryFacets
from waypost_model.components.index.component_source import ComponentSource, Origin
from waypost_model.components.index.rows import COMPONENTS
from waypost_model.confinement import real_path
from waypost_model.history.file_history import CommitPaths
from waypost_model.index.files import FILES
from waypost_model.index.messages import MESSAGES
from waypost_model.localize.corpus import Corpus
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.classpath.jdk import chosen_jdk
from waypost_server.workspace.indexers.catalog import CatalogIndexer
from waypost_server.workspace.indexers.classpaths import ClasspathResolver
from waypost_server.workspace.indexers.commits import CommitIndexer
from waypost_server.workspace.indexers.files import FileIndexer
from waypost_server.workspace.indexers.listing import FileLister
from waypost_server.workspace.job import Job, Priority
from waypost_server.workspace.scheduler import JobState
from waypost_server.workspace.settings import SettingsReader
from waypost_server.workspace.snapshot import FolderSnapshot


class Folder:
    def __init__(self, root: Path, overrides: Callable[[], Mapping[str, Any]]) -> None:
        self.root, cache = root, cache_for(real_path(root))
        self.buffers: dict[str, str] = {}
        self.settings = SettingsReader(root, overrides)
        self.lister = FileLister(root, cache)
        self.files, self.messages = (
            FileIndexer(spec, Priority.FILES, self.lister, cache, self.buffers) for spec in (FILES, MESSAGES)
        )
        self.commits = CommitIndexer(self.lister, self.settings, cache)
        self.components = FileIndexer(COMPONENTS, Priority.COMPONENTS, self.lister, cache, self.buffers)
        self.catalog = CatalogIndexer(self.lister, self.buffers, self.corpus)
        self.classpath = ClasspathResolver(self.lister, cache, lambda: chosen_jdk(self.settings.settings.libraries))
        self._localization_jobs = (self.settings, self.lister, self.files, self.messages, self.commits)
        self.jobs = (*self._localization_jobs, self.components, self.catalog, self.classpath)
        self._commit_paths = lru_cache(maxsize=1)(CommitPaths)
        self._corpus = lru_cache(maxsize=1)(Corpus)
        self._history_facets = lru_cache(maxsize=1)(HistoryFacets)

    def corpus(self) -> Corpus:
        """Return the same object while the indexes are the same, so that what it has computed is kept."""
        commits = self.commits.index
        return self._corpus(self.files.index, self.messages.index, commits, self._commit_paths(commits))

    def history_facets(self) -> HistoryFacets:
        return self._history_facets(self.corpus().history)

    def component_sources(self) -> tuple[ComponentSource, ComponentSource]:
        return (
            ComponentSource(Origin.WORKSPACE, Origin.WORKSPACE.value, self.root, self.components.index),
            ComponentSource(Origin.CATALOG, Origin.CATALOG.value, self.root, self.catalog.index),
        )

    def snapshot(self, pending: Mapping[Job, JobState], watching_note: str) -> FolderSnapshot:
        unfinished = [pending[job] for job in self._localization_jobs if job in pending]
        notes = [*(state.problem for state in unfinished), self.commits.note, self.files.cache_problem, watching_note]
        return FolderSnapshot(
            root=self.root,
            settings=self.settings.settings,
            corpus=self.corpus(),
            component_count=self.components.index.count,
            catalog=self.catalog.catalog,
            is_catalog_current=not (self.catalog in pending or self.catalog.note or unfinished),
            build_files=self.lister.listing.build_files,
            repositories=self.lister.listing.repositories,
            classpaths=self.classpath.classpaths,
            buffers=dict(self.buffers),
            stamps=self.files.state.stamps,
            unlisted=self.lister.listing.skipped,
            unranked=self.lister.listing.unranked,
            templates=self.lister.listing.templates,
            has_all_files=self.files.has_caught_up,
            complete=not unfinished,
            notes=tuple(filter(None, [*notes, *self.settings.settings.problems])),
        )
