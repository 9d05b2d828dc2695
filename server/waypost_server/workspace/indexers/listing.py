"""The job that lists a folder's files."""

from collections.abc import Sequence
from pathlib import Path

from waypost_model.confinement import real_path
from waypost_model.errors import WaypostError
from waypost_model.progress import Progress
from waypost_server.workspace.cache_sharing import share_indexes
from waypost_server.workspace.catalog_file import CATALOG_FILE
from waypost_server.workspace.discovery import Listing, list_sources
from waypost_server.workspace.events import BuildChanged, Event, FilesChanged, FilesListed, HistoryChanged
from waypost_server.workspace.job import Job, Priority, Steps
from waypost_server.workspace.stat_cache import StatCache


class FileLister(Job):
    title = "list of files"
    priority = Priority.FILES
    root: Path

    def __init__(self, root: Path, cache: Path) -> None:
        self.root, self._cache = root, cache
        self.listing = Listing()
        self.has_listed = False
        self.stats = StatCache(root)

    def reacts_to(self, event: Event) -> bool:
        """A change to a file that is listed already needs no new look at the folder."""
        return isinstance(event, FilesChanged) and bool(event.paths - self.listing.files - {CATALOG_FILE})

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        old, self.listing, self.has_listed = self.listing, list_sources(self.root), True
        self.stats.clear()
        share_indexes(real_path(self.root), self._cache, self.listing.files)
        if (old.files, old.repositories) != (self.listing.files, self.listing.repositories) or not self.listing.problem:
            yield FilesListed(self.root)
        if old.repositories != self.listing.repositories:
            yield HistoryChanged(self.root)
        if old.build_files != self.listing.build_files:
            yield BuildChanged(self.root)
        if self.listing.problem:
            raise WaypostError(self.listing.problem)
