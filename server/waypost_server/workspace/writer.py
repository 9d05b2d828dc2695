"""The server's one writer. Changes enter by one queue; snapshots leave by one assignment."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from waypost_model.progress import Progress
from waypost_server.workspace.caches import remove_orphans
from waypost_server.workspace.chore import Chore
from waypost_server.workspace.folder import EVERYTHING
from waypost_server.workspace.watcher import Watcher
from waypost_server.workspace.workspace import Snapshot, Workspace

QUIET_SECONDS = 0.03
"""A save or a checkout is a burst of events; it is over when none has come for this long."""
LONGEST_BURST_SECONDS = 0.4
LONGEST_GIVING_WAY_SECONDS = 0.1
SAVE_AFTER_SECONDS = 3.0
POLL_SECONDS = 5.0

log = logging.getLogger(__name__)


class Writer:
    """Any thread may call the public methods; they only queue work for the writer's own."""

    def __init__(self, progress: Progress, on_snapshot: Callable[[Snapshot], None]) -> None:
        self.snapshot = Snapshot()
        self._progress, self._on_snapshot = progress, on_snapshot
        self._queue: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._asked = self._answered = self._taken = 0
        self._requests = 0
        self._counting = threading.Condition()
        self._workspace = Workspace()
        self._watchers: dict[Path, Watcher] = {}
        self._changes: dict[Path, set[str]] = {}
        self._buffers: dict[Path, str] = {}

    @property
    def has_unread_changes(self) -> bool:
        return self._asked != self._answered

    @property
    def watch_notes(self) -> list[str]:
        return [watcher.note for watcher in self._watchers.copy().values() if watcher.note]

    def start(self) -> None:
        self._submit(self._workspace.preload_encoder)
        self._submit(remove_orphans)
        threading.Thread(target=self._run, name="writer", daemon=True).start()

    def add_folder(self, root: Path) -> None:
        self._submit(partial(self._add_folder, root))

    def remove_folder(self, root: Path) -> None:
        self._submit(partial(self._remove_folder, root))

    def configure(self, overrides: Mapping[str, Any]) -> None:
        self._submit(partial(self._workspace.configure, overrides))

    def set_buffer(self, file: Path, text: str | None) -> None:
        """None closes the buffer, and the disk counts again."""
        self._submit(partial(self._set_buffer, file, text))

    def report_change(self, root: Path, path: str) -> None:
        self._submit(lambda: self._changes.setdefault(root, set()).add(path))

    def rebuild(self) -> None:
        self._submit(self._rebuild)

    def save(self, within_seconds: float) -> None:
        saved = threading.Event()
        self._submit(self._workspace.save)
        self._submit(saved.set)
        saved.wait(within_seconds)

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Around a request: sharing the interpreter with a chore would make it several times slower."""
        with self._counting:
            self._requests += 1
        try:
            yield
        finally:
            with self._counting:
                self._requests -= 1
                self._counting.notify()

    def _submit(self, action: Callable[[], None]) -> None:
        with self._counting:
            self._asked += 1
        self._queue.put(action)

    def _run(self) -> None:
        while True:
            chore = None
            try:
                changed = self._take_changes(0 if self._next_chore() else self._patience())
                with self._counting:
                    self._counting.wait_for(lambda: not self._requests, LONGEST_GIVING_WAY_SECONDS)
                if chore := self._next_chore():
                    chore.step(self._progress)
                elif not changed:
                    self._on_idle()
                self._publish()
            except Exception:  # the other chores go on, and this one runs again at the next change
                log.exception("Indexing failed (%s)", chore.title if chore else "reading changes")

    def _next_chore(self) -> Chore | None:
        workspace = self._workspace
        warmers = [folder.warmer for folder in workspace.folders.values()]
        urgent = [*self._watchers.values(), *workspace.localization_chores()]
        # Encoding that takes more than a step takes minutes, in threads of its own; the warmers do not wait for it.
        encoding = workspace.meaning_chores()
        is_long = any(chore.is_under_way for chore in encoding)
        chores = [*urgent, *workspace.word_chores(), *(warmers + encoding if is_long else encoding + warmers)]
        return next((chore for chore in chores if chore.pending), None)

    def _patience(self) -> float | None:
        if any(chore.unsaved for chore in self._workspace.caches):
            return SAVE_AFTER_SECONDS
        return POLL_SECONDS if self.watch_notes else None

    def _on_idle(self) -> None:
        self._workspace.save()
        for root, watcher in self._watchers.items():
            if watcher.is_blind:
                self._workspace.folders[root].changed([EVERYTHING])

    def _take_changes(self, patience: float | None) -> bool:
        taken = self._taken
        with suppress(Empty):
            self._perform(self._queue.get(timeout=patience))
            deadline = time.monotonic() + LONGEST_BURST_SECONDS
            while time.monotonic() < deadline:
                self._perform(self._queue.get(timeout=QUIET_SECONDS))
        changes, self._changes = self._changes, {}
        for root in changes.keys() & self._workspace.folders.keys():
            self._workspace.folders[root].changed(changes[root])
        return self._taken != taken

    def _perform(self, action: Callable[[], None]) -> None:
        self._taken += 1
        action()

    def _publish(self) -> None:
        self.snapshot = self._workspace.snapshot()
        self._answered = self._taken
        self._on_snapshot(self.snapshot)

    def _add_folder(self, root: Path) -> None:
        if root not in self._watchers:
            self._workspace.add(root)
            self._watchers[root] = Watcher(root, partial(self.report_change, root))
            for file, text in self._buffers.copy().items():
                self._set_buffer(file, text)

    def _remove_folder(self, root: Path) -> None:
        if watcher := self._watchers.pop(root, None):
            watcher.close()
            self._workspace.remove(root)

    def _set_buffer(self, file: Path, text: str | None) -> None:
        self._buffers.pop(file, None)
        self._buffers |= {} if text is None else {file: text}
        for root, folder in self._workspace.folders.items():
            if file.is_relative_to(root):
                folder.set_buffer(file.relative_to(root).as_posix(), text)

    def _rebuild(self) -> None:
        for folder in self._workspace.folders.values():
            folder.rebuild()
