"""A job keeps one thing current. It works in steps, so that more urgent work can come between them."""

import os
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import Future
from enum import IntEnum, auto
from pathlib import Path
from typing import Any

from waypost_model.index.index import Index
from waypost_model.index.store import IndexState, Store
from waypost_model.progress import Progress
from waypost_server.workspace.events import Event, Rebuild

Steps = Generator[Event | Future[Any] | None, None, None]
"""A job yields None to end a step, an event to publish it, and a future to pause until that is done."""

FileSignature = tuple[int, ...]


class Priority(IntEnum):
    """The most urgent comes first."""

    WATCHING = auto()
    SETTINGS = auto()
    ENCODER = auto()
    """It loads on a thread of its own, so it is started early and holds nothing up."""
    FILES = auto()
    COMPONENTS = auto()
    CLASSPATH = auto()
    LIBRARIES = auto()
    WARMING = auto()


class Job(ABC):
    """A job keeps no record of what is out of date. The scheduler holds its events until a run has succeeded."""

    title: str
    priority: Priority
    root: Path | None = None
    """It gets only the events of this folder or library. With None, it gets those of all."""
    is_optional: bool = False
    """Whether answers are good enough without its present run, so that nobody need wait for it."""
    note: str = ""
    """What the user should know about its last run."""
    inputs: Mapping[Path, FileSignature] = {}
    """The files that it read and that no watcher covers, as they were just before it read them.

    A job may keep only the start of a signature.
    """

    @abstractmethod
    def reacts_to(self, event: Event) -> bool:
        """A job need not ask for a `Rescan` of its own root, which it always gets."""

    @abstractmethod
    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        """Catch up with some events. After an exception, it is run again with the same ones."""

    def restarts_on(self, event: Event) -> bool:
        """Say whether an event makes the rest of a run that is under way pointless."""
        return isinstance(event, Rebuild)

    def is_quick(self) -> bool:
        """Say whether a run now would take no more than a moment."""
        return True


class CachedIndex:
    """An index that is kept in the cache. It lives on in memory if the cache cannot be written."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.state = IndexState()
        self.cache_problem = ""
        self._saved: IndexState | None = None

    @property
    def index(self) -> Index:
        return self.state.index

    @property
    def is_unsaved(self) -> bool:
        return self._saved is not None and self.state is not self._saved

    def load(self, events: Sequence[Event] = ()) -> None:
        """Read the cache if that has not been done, or start from nothing after a `Rebuild`."""
        if any(isinstance(event, Rebuild) for event in events):
            self.state, self._saved = IndexState(), IndexState()
        elif self._saved is None:
            self.state = self._saved = self.store.load()

    def use_store(self, store: Store) -> None:
        if store != self.store:
            self.store, self.state, self._saved = store, IndexState(), None

    def save(self) -> None:
        if not self.is_unsaved:
            return
        try:
            self.state, self.cache_problem = self.store.save(self.state), ""
        except OSError as error:
            self.cache_problem = f"The cache cannot be written ({error.strerror}), so each start indexes anew."
        self._saved = self.state


class CachedIndexer(CachedIndex, Job):
    """A job that keeps one such index."""


def signatures(files: Iterable[Path]) -> dict[Path, FileSignature]:
    """A file that is absent has an empty signature."""
    found: dict[Path, FileSignature] = {}
    for file in files:
        try:
            status = os.stat(file)  # noqa: PTH116 - twice as quick, and this runs for each request
            found[file] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        except (OSError, ValueError):
            found[file] = ()
    return found
