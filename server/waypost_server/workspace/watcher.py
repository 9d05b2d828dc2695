"""File events for one folder, without watching build output, `node_modules` or git's objects."""

import logging
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from watchdog import events as fs
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from waypost_model.confinement import real_path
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
from waypost_server.workspace.watch_plan import Watch, WatchPlan

MOST_WATCHES = 1500
"""Each costs a thread."""
WATCHES_WHOLE_TREES = sys.platform in ("darwin", "win32")
"""There one recursive watch costs no more than any other, and narrower ones do harm: macOS drops the events of their
subfolders, and Windows refuses to rename a folder above one."""

# Not opening and closing: reading a file must not look like changing it.
_EVENTS: list[type[fs.FileSystemEvent]] = [
    *(fs.FileCreatedEvent, fs.FileModifiedEvent, fs.FileMovedEvent, fs.FileDeletedEvent),
    *(fs.DirCreatedEvent, fs.DirMovedEvent, fs.DirDeletedEvent),
    *(fs.FileAttribEvent, fs.EventsLostEvent),
]
_GIT_STATE = frozenset({"HEAD", "packed-refs", "shallow", "tables.list"})


class Watcher(Job, fs.FileSystemEventHandler):
    """As a job it places the watches. It calls `submit` from the observer's thread."""

    title = "file watching"
    priority = Priority.WATCHING
    root: Path

    def __init__(self, root: Path, submit: Callable[[Event], None]) -> None:
        self.root, self._root, self._submit = root, real_path(root), submit
        self._observer = Observer()
        self._plan: WatchPlan | None = None
        self._watches: dict[Watch, ObservedWatch] = {}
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
        if self._plan and not any(map(self.reacts_to, events)):
            return
        if not self._observer.is_alive():
            self._observer.start()
        inode = {self.root: signatures([self.root])[self.root][:1]}
        is_replaced, self.inputs = inode != self.inputs, inode  # watches stay with a folder that is moved away
        self._plan = WatchPlan(self._root)
        wanted = self._plan.outermost() if WATCHES_WHOLE_TREES else self._plan.watches
        if len(wanted) > MOST_WATCHES:
            self._give_up("too many modules")
        for watch in self._watches.keys() - (set() if self.is_blind or is_replaced else wanted):
            with suppress(KeyError, OSError):  # the folder is gone, and its watch with it
                self._observer.unschedule(self._watches.pop(watch))
        for watch in wanted - self._watches.keys():
            self._schedule(watch)
        yield Rescan(self.root)  # for whatever happened before the new watches were in place

    def close(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._complaints)
        self._observer.stop()

    def on_any_event(self, event: fs.FileSystemEvent) -> None:
        if isinstance(event, fs.EventsLostEvent) or (plan := self._plan) is None:
            self._submit(WatchesOutdated(self.root))
            return
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name))
            if path != self._root and not plan.covers(path):
                continue
            if plan.is_gits(path):
                self._on_git_change(path)
            else:
                self._on_change(path, event, plan)

    def _on_git_change(self, path: Path) -> None:
        if path.name in ("exclude", "index"):
            self._submit(FilesChanged(self.root, frozenset({".gitignore"})))  # both decide which files git would track
        elif path.name in _GIT_STATE or ("heads" in path.parts and path.suffix != ".lock"):
            self._submit(HistoryChanged(self.root))

    def _on_change(self, path: Path, event: fs.FileSystemEvent, plan: WatchPlan) -> None:
        relative = path.relative_to(self._root).as_posix()
        is_folder = event.is_directory or path in plan.folders  # Windows reports whatever is gone as a file
        is_outdated = path.name == ".gitignore"
        if is_folder:
            plan.folders.add(path)
            unwanted = path.name in discovery.NEVER_SOURCE or path.name in discovery.OUTPUT_NAMES
            is_outdated |= unwanted or Watch(path.parent, False) in plan.watches
            for watch in self._watches.copy():
                if watch.folder.is_relative_to(path):  # a folder made again under the same name needs a new watch
                    self._retire(watch)
        if is_outdated:
            self._submit(WatchesOutdated(self.root))
        if is_folder or _is_read(relative):
            self._submit(FilesChanged(self.root, frozenset({relative})))
        elif isinstance(event, fs.FileCreatedEvent | fs.FileMovedEvent | fs.FileDeletedEvent):
            self._submit(OtherFileMoved(self.root, relative))

    def _retire(self, watch: Watch) -> None:
        with suppress(KeyError, OSError):
            self._observer.unschedule(self._watches.pop(watch))
        self._submit(WatchesOutdated(self.root))

    def _schedule(self, watch: Watch) -> None:
        if self.is_blind:
            return
        try:
            self._watches[watch] = self._observer.schedule(
                self, str(watch.folder), recursive=watch.is_recursive, event_filter=_EVENTS
            )
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            pass
        except OSError as error:
            self._give_up(error.strerror or str(error))

    def _give_up(self, cause: str) -> None:
        self.note = f"Files cannot be watched ({cause}), so changes are noticed after some seconds."
        self._submit(Rescan(self.root))


def _is_read(path: str) -> bool:
    special = (".gitignore", CATALOG_FILE, CONFIG_FILE)
    return discovery.is_source(path) or is_build_file(path) or is_template(path) or path.endswith(special)


class _Complaints(logging.Handler):
    """When a new folder meets the inotify limit, watchdog says so only in its log."""

    def __init__(self, give_up: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._give_up = give_up

    def emit(self, record: logging.LogRecord) -> None:
        if "Unable to watch" in record.getMessage():
            self._give_up("the inotify limit is reached")
