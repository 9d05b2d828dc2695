"""The one thread of a server that changes the workspace. Events enter by a queue, and snapshots leave by assignment."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue

from waypost_model.progress import Progress
from waypost_server.workspace.caches import remove_orphans
from waypost_server.workspace.events import Event, FilesChanged, InputChanged, Rescan
from waypost_server.workspace.indexers.warming import FeatureWarmer
from waypost_server.workspace.job import Job, signatures
from waypost_server.workspace.snapshot import Snapshot
from waypost_server.workspace.watcher import Watcher
from waypost_server.workspace.workspace import Workspace

QUIET_SECONDS = 0.03
"""A save or a checkout is a burst of events, which is over when none has come for this long."""
LONGEST_BURST_SECONDS = 0.4
LONGEST_GIVING_WAY_SECONDS = 0.1
SAVE_AFTER_SECONDS = 3.0
POLL_SECONDS = 5.0

log = logging.getLogger(__name__)


class Writer:
    """Any thread may call the public methods."""

    def __init__(self, progress: Progress, on_snapshot: Callable[[Snapshot], None]) -> None:
        self._progress, self._on_snapshot = progress, on_snapshot
        self._queue: SimpleQueue[Event | threading.Event | None] = SimpleQueue()
        self._submitted = self._taken = 0
        self._published = Snapshot(pending=("start",)), -1
        """The last snapshot, and how many events it has seen."""
        self._requests = 0
        self._counting = threading.Condition()
        self._workspace = Workspace(more_jobs=self._own_jobs, wake=lambda: self._queue.put(None))
        self._watchers: dict[Path, Watcher] = {}
        self._warmers: dict[Path, FeatureWarmer] = {}
        self._last_event = self._last_poll = time.monotonic()

    def start(self) -> None:
        threading.Thread(target=self._run, name="writer", daemon=True).start()

    def submit(self, event: Event) -> None:
        with self._counting:
            self._submitted += 1
        self._queue.put(event)

    def snapshot(self) -> Snapshot:
        """Files that no watcher covers are looked at now, so that no answer is out of date without saying so."""
        snapshot, seen = self._published
        for file, signature in signatures(snapshot.inputs).items() if seen == self._submitted else ():
            if signature[: len(snapshot.inputs[file]) or None] != snapshot.inputs[file]:
                self.submit(InputChanged(None, file))
        return snapshot if seen == self._submitted else replace(snapshot, is_behind=True)

    def save(self, within_seconds: float) -> None:
        saved = threading.Event()
        self._queue.put(saved)
        saved.wait(within_seconds)

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Wrap a request in this. Sharing the interpreter with a job would make it several times slower."""
        with self._counting:
            self._requests += 1
        try:
            yield
        finally:
            with self._counting:
                self._requests -= 1
                self._counting.notify()

    def _run(self) -> None:
        remove_orphans()
        while True:
            try:
                self._turn()
            except Exception:  # not a job's failure, which the scheduler handles, so events may have been lost
                log.exception("The writer failed")
                self.submit(Rescan(None))
                time.sleep(POLL_SECONDS)

    def _turn(self) -> None:
        scheduler, idle_seconds = self._workspace.scheduler, self._idle_seconds()  # first, or a retry may fall between
        for event in self._next_burst(0 if scheduler.next_job() else idle_seconds):
            self._workspace.handle(event)
        with self._counting:
            self._counting.wait_for(lambda: not self._requests, LONGEST_GIVING_WAY_SECONDS)
        if job := scheduler.next_job():
            scheduler.step(job, self._progress)
        else:
            self._on_idle()
        self._published = self._workspace.snapshot(), self._taken
        self._on_snapshot(self._published[0])

    def _idle_seconds(self) -> float | None:
        is_polling = any(watcher.is_blind for watcher in self._watchers.values())
        waits = [
            self._workspace.scheduler.seconds_to_retry(),
            SAVE_AFTER_SECONDS * bool(self._workspace.unsaved()),
            POLL_SECONDS * is_polling,
        ]
        return min(filter(None, waits), default=None)

    def _on_idle(self) -> None:
        now = time.monotonic()
        if now - self._last_event >= SAVE_AFTER_SECONDS:
            self._workspace.save()
        if now - self._last_poll >= POLL_SECONDS:
            self._last_poll = now
            for root in [root for root, watcher in self._watchers.items() if watcher.is_blind]:
                self._workspace.handle(Rescan(root))

    def _next_burst(self, timeout: float | None) -> list[Event]:
        """Wait for the next events. The changed files of each folder are merged into one event."""
        events: list[Event] = []
        changed: dict[Path | None, set[str]] = {}
        with suppress(Empty):
            item, deadline = self._queue.get(timeout=timeout), time.monotonic() + LONGEST_BURST_SECONDS
            while True:
                if isinstance(item, threading.Event):
                    self._workspace.save()
                    item.set()
                elif isinstance(item, FilesChanged):
                    changed.setdefault(item.root, set()).update(item.paths)
                elif item:
                    events.append(item)
                if isinstance(item, Event):
                    self._taken, self._last_event = self._taken + 1, time.monotonic()
                if time.monotonic() > deadline:
                    break
                item = self._queue.get(timeout=QUIET_SECONDS if events or changed else 0)
        return [*events, *(FilesChanged(root, frozenset(paths)) for root, paths in changed.items())]

    def _own_jobs(self) -> list[Job]:
        """Only a server watches folders and warms features."""
        folders, libraries = self._workspace.folders, self._workspace.libraries.by_location
        watched = [*folders, *(location for location, indexed in libraries.items() if indexed.is_folder)]
        for root in self._watchers.keys() - watched:
            self._watchers[root].close()
        self._watchers = {root: self._watchers.get(root) or Watcher(root, self.submit) for root in watched}
        self._warmers = {root: self._warmers.get(root) or FeatureWarmer(root, f.corpus) for root, f in folders.items()}
        return [*self._watchers.values(), *self._warmers.values()]
