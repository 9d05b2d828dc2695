"""Everything that can make an index out of date. An event is the only way to have a job run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Event:
    root: Path | None
    """The folder or library that it concerns, or None for all of them."""


# These come from outside: from a front end, or from a file watcher.


@dataclass(frozen=True)
class FolderOpened(Event):
    root: Path


@dataclass(frozen=True)
class FolderClosed(Event):
    root: Path


@dataclass(frozen=True)
class OverridesChanged(Event):
    """The editor or the command line gave other settings."""

    overrides: Mapping[str, Any]


@dataclass(frozen=True)
class BufferChanged(Event):
    file: Path
    text: str | None
    """None means that the buffer was closed, so that the disk counts again."""


@dataclass(frozen=True)
class Rescan(Event):
    """Anything may have changed. Every job starts with this event."""


@dataclass(frozen=True)
class Rebuild(Rescan):
    """The cached indexes are to be discarded."""


@dataclass(frozen=True)
class FilesChanged(Event):
    """Some files that Waypost reads, or some folders, were made, changed or removed."""

    paths: frozenset[str]


@dataclass(frozen=True)
class OtherFileMoved(Event):
    """A file that Waypost does not read appeared or disappeared."""

    path: str


@dataclass(frozen=True)
class HistoryChanged(Event):
    pass


@dataclass(frozen=True)
class InputChanged(Event):
    """A file that is not watched, such as a jar or a tracker export, differs from what a job read."""

    file: Path


@dataclass(frozen=True)
class WatchesOutdated(Event):
    pass


# These are published inside the workspace, for the jobs that depend on another's result.


@dataclass(frozen=True)
class BuffersChanged(Event):
    paths: frozenset[str]


@dataclass(frozen=True)
class SettingsChanged(Event):
    pass


@dataclass(frozen=True)
class FilesListed(Event):
    pass


@dataclass(frozen=True)
class BuildChanged(Event):
    pass


@dataclass(frozen=True)
class ClasspathChanged(Event):
    pass


@dataclass(frozen=True)
class LibrariesChanged(Event):
    pass


@dataclass(frozen=True)
class IndexUpdated(Event):
    indexer: object
