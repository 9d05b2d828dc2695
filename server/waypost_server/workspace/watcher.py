"""File events for one folder, without watching build output, `node_modules` or git's objects."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from watchdog import events as fs
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from waypost_model.confinement import real_path
from waypost_model.git import GitError, git_lines
from waypost_model.progress import Progress
from waypost_model.report.templates import is_template
from waypost_server.workspace import discovery
from waypost_server.workspace.catalog_file import CATALOG_FILE
from waypost_server.workspace.classpath.build_files import is_build_file
from waypost_server.workspace.events import (
    Event,
    FilesChanged,
    HistoryChanged,
    InputChanged,
    OtherFileMoved,
    Rescan,
    WatchesOutdated,
)
from waypost_server.workspace.job import Job, Priority, Steps, signatures
from waypost_server.workspace.settings import CONFIG_FILE

MOST_WATCHES = 1500
"""Each costs a thread."""

# Not opening and closing: reading a file must not look like changing it.
_EVENTS: list[type[fs.FileSystemEvent]] = [
    *(fs.FileCreatedEvent, fs.FileModifiedEvent, fs.FileMovedEvent, fs.FileDeletedEvent),
    *(fs.DirCreatedEvent, fs.DirMovedEvent, fs.DirDeletedEvent),
    *(fs.FileAttribEvent, fs.EventsLostEvent),
]
_GIT_STATE = frozenset({"HEAD", "packed-refs", "shallow", "tables.list"})

_Watch = tuple[Path, bool]  # a folder, and whether its subfolders are included


class Watcher(Job, fs.FileSystemEventHandler):
    """As a job it places the watches. It calls `submit` from the observer's thread."""

    title = "file watching"
    priority = Priority.WATCHING
    root: Path

    def __init__(self, root: Path, submit: Callable[[Event], None]) -> None:
        self.root, self._root, self._submit = root, real_path(root), submit
        self._observer, self._has_run = Observer(), False
        self._watches: dict[_Watch, ObservedWatch] = {}
        self._git_folders: tuple[Path, ...] = ()
        self._complaints = _Complaints(self._give_up)
        logging.getLogger("watchdog").addHandler(self._complaints)

    @property
    def is_blind(self) -> bool:
        """Events cannot be relied on, so the folder has to be polled."""
        return bool(self.note)

    def reacts_to(self, event: Event) -> bool:
        return isinstance(event, WatchesOutdated) or (isinstance(event, InputChanged) and event.file == self.root)

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        """A `Rescan` that this job has caused itself must not have it run again."""
        if self._has_run and not any(map(self.reacts_to, events)):
            return
        if not self._observer.is_alive():
            self._observer.start()
        inode = {self.root: signatures([self.root])[self.root][:1]}
        is_replaced, self.inputs = inode != self.inputs, inode  # watches stay with a folder that is moved away
        wanted = self._plan()
        if len(wanted) > MOST_WATCHES:
            self._give_up("too many modules")
        for watch in self._watches.keys() - (set() if self.is_blind or is_replaced else wanted):
            with suppress(KeyError, OSError):  # the folder is gone, and its watch with it
                self._observer.unschedule(self._watches.pop(watch))
        for watch in wanted - self._watches.keys():
            self._schedule(watch)
        self._has_run = True
        yield Rescan(self.root)  # for whatever happened before the new watches were in place

    def close(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._complaints)
        self._observer.stop()

    def on_any_event(self, event: fs.FileSystemEvent) -> None:
        if isinstance(event, fs.EventsLostEvent):
            self._submit(WatchesOutdated(self.root))
            return
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name))
            if any(path.is_relative_to(folder) for folder in self._git_folders):
                self._on_git_change(path)
            elif path.is_relative_to(self._root):
                self._on_change(path, event)

    def _on_git_change(self, path: Path) -> None:
        if path.name in ("exclude", "index"):
            self._submit(FilesChanged(self.root, frozenset({".gitignore"})))  # both decide which files git would track
        elif path.name in _GIT_STATE or ("heads" in path.parts and path.suffix != ".lock"):
            self._submit(HistoryChanged(self.root))

    def _on_change(self, path: Path, event: fs.FileSystemEvent) -> None:
        relative, is_folder = path.relative_to(self._root).as_posix(), event.is_directory
        is_outdated = path.name == ".gitignore"
        if is_folder:
            unwanted = path.name in discovery.NEVER_SOURCE or path.name in discovery.OUTPUT_NAMES
            is_outdated |= unwanted or (path.parent, False) in self._watches
            for watch in self._watches.copy():
                if watch[0].is_relative_to(path):  # a folder made again under the same name needs a new watch
                    self._retire(watch)
        if is_outdated:
            self._submit(WatchesOutdated(self.root))
        if is_folder or _is_read(relative):
            self._submit(FilesChanged(self.root, frozenset({relative})))
        elif isinstance(event, fs.FileCreatedEvent | fs.FileMovedEvent | fs.FileDeletedEvent):
            self._submit(OtherFileMoved(self.root, relative))

    def _retire(self, watch: _Watch) -> None:
        with suppress(KeyError, OSError):
            self._observer.unschedule(self._watches.pop(watch))
        self._submit(WatchesOutdated(self.root))

    def _schedule(self, watch: _Watch) -> None:
        if self.is_blind:
            return
        try:
            self._watches[watch] = self._observer.schedule(
                self, str(watch[0]), recursive=watch[1], event_filter=_EVENTS
            )
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            pass
        except OSError as error:
            self._give_up(error.strerror or str(error))

    def _give_up(self, cause: str) -> None:
        self.note = f"Files cannot be watched ({cause}), so changes are noticed after some seconds."
        self._submit(Rescan(self.root))

    def _plan(self) -> set[_Watch]:
        git_folders: dict[Path, None] = {}
        watches = set(self._cover("", set(), git_folders))
        self._git_folders = tuple(git_folders)
        for folder in git_folders:
            parts = {(folder, False), (folder / "info", False), (folder / "reftable", False)}
            watches |= {watch for watch in (*parts, (folder / "refs" / "heads", True)) if watch[0].is_dir()}
        return watches

    def _cover(self, prefix: str, ignored: set[str], git_folders: dict[Path, None]) -> list[_Watch]:
        """The fewest watches that cover a folder: one if nothing below it is left out."""
        folder = self._root / prefix
        try:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in os.scandir(folder)}
        except OSError:
            return []
        if not prefix or ".git" in entries:
            ignored = ignored | discovery.ignored_folders(self._root, prefix)
            git_folders |= dict.fromkeys(_git_folders(folder))
        subfolders = [prefix + name for name, is_folder in entries.items() if is_folder]
        kept = [sub for sub in subfolders if sub not in ignored and not discovery.is_left_out(self._root, sub)]
        below = [watch for sub in kept for watch in self._cover(f"{sub}/", ignored, git_folders)]
        whole = len(kept) == len(subfolders) and all(recursive for _, recursive in below)
        return [(folder, True)] if whole else [(folder, False), *below]


def _is_read(path: str) -> bool:
    special = (".gitignore", CATALOG_FILE, CONFIG_FILE)
    return discovery.is_source(path) or is_build_file(path) or is_template(path) or path.endswith(special)


def _git_folders(folder: Path) -> Iterator[Path]:
    """A linked worktree keeps its HEAD in one folder and its branches in another."""
    with suppress(GitError):
        for name in git_lines(folder, "rev-parse", "--git-dir", "--git-common-dir"):
            yield (folder / name).resolve()


class _Complaints(logging.Handler):
    """When a new folder meets the inotify limit, watchdog says so only in its log."""

    def __init__(self, give_up: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._give_up = give_up

    def emit(self, record: logging.LogRecord) -> None:
        if "Unable to watch" in record.getMessage():
            self._give_up("the inotify limit is reached")
