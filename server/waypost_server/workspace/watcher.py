"""File events for one folder, without watching build output, `node_modules` or git's objects."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from waypost_model.git import GitError, git_lines
from waypost_model.progress import Progress
from waypost_server.workspace import discovery
from waypost_server.workspace.chore import Chore, Steps
from waypost_server.workspace.folder import EVERYTHING, HISTORY, is_noteworthy

MOST_WATCHES = 1500
"""Each costs a thread."""

# Not opening and closing: reading a file must not look like changing it.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
    *(events.FileAttribEvent, events.EventsLostEvent),
]
_GIT_STATE = frozenset({"HEAD", "packed-refs", "shallow", "tables.list"})

_Watch = tuple[Path, bool]  # a folder, and whether its subfolders are included


class Watcher(Chore, events.FileSystemEventHandler):
    """Calls `report` with relative paths, from the observer's thread."""

    title = "file watching"

    def __init__(self, root: Path, report: Callable[[str], None]) -> None:
        self._root, self._report = root, report
        self._observer = Observer()
        self._watches: dict[_Watch, ObservedWatch] = {}
        self._git_folders: tuple[Path, ...] = ()
        self._complaints = _Complaints(self._give_up)
        logging.getLogger("watchdog").addHandler(self._complaints)

    @property
    def is_blind(self) -> bool:
        """Events cannot be relied on, so the folder has to be polled."""
        return bool(self.note)

    def run(self, progress: Progress) -> Steps:
        first_run = not self._observer.is_alive()
        if first_run:
            self._observer.start()
        wanted = self._plan()
        if len(wanted) > MOST_WATCHES:
            self._give_up("too many modules")
        for watch in self._watches.keys() - (set() if self.is_blind else wanted):
            with suppress(KeyError, OSError):  # the folder is gone, and its watch with it
                self._observer.unschedule(self._watches.pop(watch))
        for watch in wanted - self._watches.keys():
            self._schedule(watch)
        if not first_run:
            self._report(EVERYTHING)  # whatever happened before the new watches were in place
        yield from ()

    def close(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._complaints)
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self.due = True
            self._report(EVERYTHING)
            return
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name))
            if any(path.is_relative_to(folder) for folder in self._git_folders):
                self._on_git_change(path)
            elif path.is_relative_to(self._root):
                self._on_change(path, event.is_directory)

    def _on_git_change(self, path: Path) -> None:
        if path.name in ("exclude", "index"):
            self._report(".gitignore")  # both decide which files git would track
        elif path.name in _GIT_STATE or ("heads" in path.parts and path.suffix != ".lock"):
            self._report(HISTORY)

    def _on_change(self, path: Path, is_folder: bool) -> None:
        relative = path.relative_to(self._root).as_posix()
        if is_folder:
            unwanted = path.name in discovery.NEVER_SOURCE or path.name in discovery.OUTPUT_NAMES
            self.due |= unwanted or (path.parent, False) in self._watches
            for watch in self._watches.copy():
                if watch[0].is_relative_to(path):  # a folder made again under the same name needs a new watch
                    self._retire(watch)
        self.due |= path.name == ".gitignore"
        if is_folder or is_noteworthy(relative):
            self._report(relative)

    def _retire(self, watch: _Watch) -> None:
        with suppress(KeyError, OSError):
            self._observer.unschedule(self._watches.pop(watch))
        self.due = True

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
        self._report(EVERYTHING)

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
