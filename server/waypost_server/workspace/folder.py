"""One workspace folder: its indexes, and which of them a change concerns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waypost_model.components.catalog import Catalog
from waypost_model.components.history_facets import HistoryFacets
from waypost_model.components.rows import COMPONENTS, USAGE
from waypost_model.components.shelf import CATALOG, WORKSPACE, Shelf
from waypost_model.history.past import Lineage
from waypost_model.index.indexing import FILES, MESSAGES
from waypost_model.index.store import Stamp
from waypost_model.localize.corpus import Corpus
from waypost_server.workspace import discovery
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.catalog_file import CATALOG_FILE
from waypost_server.workspace.chore import CachedChore, Chore, Task
from waypost_server.workspace.chronicle import Chronicle
from waypost_server.workspace.curator import Curator
from waypost_server.workspace.encoding import EncoderSupply, Vectorizer
from waypost_server.workspace.ledger import Ledger
from waypost_server.workspace.models import ModelSource, Warmer
from waypost_server.workspace.settings import CONFIG_FILE, Settings, paths_from, read_settings
from waypost_server.workspace.sightings import Sightings

EVERYTHING = ""
HISTORY = ".git"
"""Besides relative paths, these two can be reported as changed."""

_DEPENDENCY_FILES = (*discovery.BUILD_FILES, "libs.versions.toml")


def is_noteworthy(path: str) -> bool:
    special = (".gitignore", CATALOG_FILE, CONFIG_FILE, *_DEPENDENCY_FILES)
    return discovery.is_source(path) or path.endswith(special)


@dataclass(frozen=True)
class FolderSnapshot:
    root: Path
    settings: Settings
    corpus: Corpus
    models: ModelSource
    shelves: tuple[Shelf, Shelf]
    catalog: Catalog | None
    """None while it is being read, or if its file has a fault."""
    buffers: Mapping[str, str]
    stamps: Mapping[str, Stamp]
    unlisted: Mapping[str, str]
    complete: bool
    """Whether files and history are indexed: all that localization needs."""
    notes: tuple[str, ...]
    """On what localization lacks."""

    @property
    def skipped(self) -> dict[str, str]:
        """By path, the reason."""
        return {path: stamp.problem for path, stamp in self.stamps.items() if stamp.problem} | dict(self.unlisted)


class Folder:
    def __init__(self, root: Path, overrides: Mapping[str, Any], supply: EncoderSupply) -> None:
        self.root, self.cache = root, cache_for(root.resolve())
        self.buffers: dict[str, str] = {}
        self.listing = discovery.Listing()
        self.dependencies_changed = True
        self._sightings = Sightings(root)
        self.lister = Task("list of files", self._list)
        self.files, self.messages, self.components, self.usage = self._ledgers = [
            Ledger(root, recipe, self.cache, self.buffers, self._sightings)
            for recipe in (FILES, MESSAGES, COMPONENTS, USAGE)
        ]
        self.chronicle = Chronicle(root, self.cache)
        self.curator = Curator(root, self.buffers)
        self.vectors = Vectorizer(root.name, self.cache / "vectors", supply, lambda: self.components.state.index)
        self.catalog_vectors = Vectorizer("the catalog", self.cache / "catalog", supply, lambda: self.curator.index)
        self.models = ModelSource(self.cache)
        self.warmer = Warmer(self.corpus, self.models)
        self._corpus: Corpus | None = None
        self._shelves: dict[str, Shelf] = {}
        self.configure(overrides)

    @property
    def localization_chores(self) -> list[Chore]:
        return [self.lister, self.files, self.messages, self.chronicle]

    @property
    def component_chores(self) -> list[Chore]:
        return [self.components, self.usage, self.curator]

    @property
    def caches(self) -> list[CachedChore]:
        return [*self._ledgers, self.chronicle, self.vectors, self.catalog_vectors]

    def configure(self, overrides: Mapping[str, Any]) -> None:
        self._overrides = overrides
        self.settings, self.setting_problems = read_settings(self.root, overrides)
        self.chronicle.use_reports(paths_from(self.root, self.settings.reports))
        self.dependencies_changed = True

    def changed(self, paths: Iterable[str]) -> None:
        paths = set(paths)
        everything = EVERYTHING in paths
        if everything or paths & {CONFIG_FILE, ".waypost"}:
            self.configure(self._overrides)
        self.chronicle.due |= everything or HISTORY in paths
        # Only a change to a file that is already listed needs no new look at the folder.
        strangers = paths - self.listing.files - {HISTORY, CATALOG_FILE}
        self.lister.due |= bool(strangers)
        self.dependencies_changed |= any(path.endswith(_DEPENDENCY_FILES) for path in strangers)
        self.curator.due |= bool(paths & {EVERYTHING, ".waypost", CATALOG_FILE})
        self.curator.due |= bool(strangers and self.curator.followed)
        self._doubt(paths)

    def set_buffer(self, path: str, text: str | None) -> None:
        if text is None:
            self.buffers.pop(path, None)
        else:
            self.buffers[path] = text
        self._doubt({path})

    def rebuild(self) -> None:
        for chore in self.caches:
            chore.forget()
        self.changed([EVERYTHING])

    def corpus(self) -> Corpus:
        """The same object while nothing changes, so that what it has worked out is kept."""
        indexes = self.files.state.index, self.messages.state.index, self.chronicle.state.index
        old = self._corpus
        if old is None or indexes != (old.files, old.messages, old.commits):
            lineage = old.lineage if old and old.commits is indexes[2] else Lineage(indexes[2])
            self._corpus = old = Corpus(*indexes, lineage)
        return old

    def snapshot(self) -> FolderSnapshot:
        corpus = self.corpus()
        history, usage = HistoryFacets(corpus.past), self.usage.state.index
        shelves = (
            self._kept(Shelf(WORKSPACE, self.root, self.components.state.index, usage, self.vectors.meanings, history)),
            self._kept(Shelf(CATALOG, self.root, self.curator.index, meanings=self.catalog_vectors.meanings)),
        )
        notes = [
            self.chronicle.note,
            self.chronicle.reports_problem,
            self.files.cache_problem,
            self.files.note,
        ]
        return FolderSnapshot(
            self.root,
            self.settings,
            corpus,
            self.models,
            shelves,
            None if self.curator.pending or self.curator.note else self.curator.catalog,
            dict(self.buffers),
            self.files.state.stamps,
            self.listing.skipped,
            not any(chore.pending for chore in self.localization_chores),
            tuple(filter(None, [*notes, *self.setting_problems])),
        )

    def _doubt(self, paths: set[str]) -> None:
        self.curator.due |= bool(paths & self.curator.followed)
        self.warmer.due = True
        self._sightings.doubt(paths)
        for ledger in self._ledgers:
            ledger.doubt(self.listing.files, paths)

    def _kept(self, shelf: Shelf) -> Shelf:
        if not (old := self._shelves.get(shelf.origin)) or not old.holds_the_same_as(shelf):
            self._shelves[shelf.origin] = shelf
        return self._shelves[shelf.origin]

    def _list(self) -> None:
        self._sightings.clear()
        old, self.listing = self.listing, discovery.list_sources(self.root)
        self.dependencies_changed |= old.build_files != self.listing.build_files
        self.chronicle.follow(self.listing.repositories)
        for ledger in self._ledgers:
            ledger.doubt(self.listing.files, None)
