"""All folders and libraries, and the jobs that keep them current.

One thread owns a `Workspace`: the only thread of a command, or the writer of a server.
"""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.component_source import ComponentSource, Origin
from waypost_model.confinement import relative_inside
from waypost_model.progress import Progress, silent
from waypost_server.workspace.encoder_loader import EncoderLoader
from waypost_server.workspace.events import (
    BufferChanged,
    BuffersChanged,
    Event,
    FilesChanged,
    FolderClosed,
    FolderOpened,
    OverridesChanged,
    SettingsChanged,
)
from waypost_server.workspace.folder import Folder
from waypost_server.workspace.indexers.libraries import LibraryIndexer
from waypost_server.workspace.job import CachedIndexer, Job, Priority
from waypost_server.workspace.library_set import LibrarySet
from waypost_server.workspace.scheduler import FIRST_RETRY_SECONDS, Scheduler
from waypost_server.workspace.settings import Settings, SettingsReader
from waypost_server.workspace.snapshot import Snapshot

FOR_LOCALIZATION = frozenset({Priority.SETTINGS, Priority.FILES})
EVERYTHING = frozenset(Priority)
MOST_ATTEMPTS = 3
"""A command gives a job this many runs before it answers without it. A server never gives up."""


class Workspace:
    def __init__(
        self,
        roots: Iterable[Path] = (),
        overrides: Mapping[str, Any] | None = None,
        waits_for_download: bool = True,
        more_jobs: Callable[[], Iterable[Job]] = tuple,
        wake: Callable[[], None] | None = None,
    ) -> None:
        """A server adds jobs of its own, and is woken in its own way when a paused job can go on."""
        self.folders: dict[Path, Folder] = {}
        self._overrides, self._more_jobs = overrides or {}, more_jobs
        self._buffers: dict[Path, str] = {}
        self._settings = SettingsReader(None, lambda: self._overrides)
        self._loader = EncoderLoader(self._all_settings, waits_for_download)
        self._library_set = LibrarySet(lambda: list(self.folders.values()), self._all_settings)
        self.libraries = LibraryIndexer(lambda: self._library_set.uses)
        self._woken = threading.Event()
        self.scheduler = Scheduler(self.jobs, wake or self._woken.set)
        self._components = ComponentCorpus()
        for root in roots:
            self.handle(FolderOpened(root))

    def jobs(self) -> list[Job]:
        """Within a priority, jobs run in this order."""
        of_folders = (job for folder in self.folders.values() for job in folder.jobs)
        return [self._settings, self._loader, *of_folders, self._library_set, self.libraries, *self._more_jobs()]

    def handle(self, event: Event) -> None:
        """Take an event from outside: record what it says, and pass it on to the jobs that it concerns."""
        self.scheduler.pending()  # so that new jobs get it too
        match event:
            case FolderOpened(root=root) if root not in self.folders:
                self.folders[root] = Folder(root, lambda: self._overrides)
                for file, text in self._buffers.copy().items():
                    self._set_buffer(file, text)
                event = SettingsChanged(root)
            case FolderClosed(root=root):
                self.save()
                self.folders.pop(root, None)
                event = SettingsChanged(root)
            case OverridesChanged(overrides=overrides):
                self._overrides = overrides
            case BufferChanged(file=file, text=text):
                self._set_buffer(file, text)
            case FilesChanged(root=Path() as root, paths=paths) if root in self.folders:
                self.folders[root].lister.stats.invalidate(paths)
        self.scheduler.publish(event)

    def finish(self, progress: Progress = silent, priorities: Collection[Priority] = EVERYTHING) -> Snapshot:
        """Run the jobs of some priorities to their ends, on this thread."""
        return self._run_jobs(progress, lambda job: job.priority in priorities)

    def survey(self) -> Snapshot:
        """Run only the jobs that turn out to be quick, so that what stays pending is real work."""
        return self._run_jobs(silent, lambda job: job.is_quick())

    def save(self) -> None:
        for indexer in self.unsaved():
            indexer.save()

    def unsaved(self) -> list[CachedIndexer]:
        return [job for job in self.jobs() if isinstance(job, CachedIndexer) and job.is_unsaved]

    def snapshot(self) -> Snapshot:
        pending, jobs = self.scheduler.pending(), self.jobs()
        watching = {job.root: job.note for job in jobs if job.priority is Priority.WATCHING and job.note}
        folders = tuple(folder.snapshot(pending, watching.get(root, "")) for root, folder in self.folders.items())
        failures = [state.problem for state in pending.values() if state.problem]
        problems = [problem for settings in self._all_settings() for problem in settings.problems]
        notes = [job.note for job in jobs if job.note and job.priority is not Priority.FILES]
        library_problems = {path: each.problem for path, each in self.libraries.by_location.items() if each.problem}
        named = {path for settings in self._all_settings() for path in settings.libraries}
        self._components = self._component_corpus()
        return Snapshot(
            folders=folders,
            components=self._components,
            settings=self._settings.settings,
            pending=tuple(dict.fromkeys(job.title for job in pending)),
            running=frozenset(
                j.priority for j, s in pending.items() if s.failures < MOST_ATTEMPTS and not j.is_optional
            ),
            is_watched=not watching,
            failures=tuple(failures),
            notes=tuple(dict.fromkeys([*failures, *notes, *problems])),
            library_problems=library_problems,
            warnings=(
                *problems,
                *(f"The library {path} is left out: {why}." for path, why in library_problems.items() if path in named),
                *watching.values(),
                *(s.problem for s in pending.values() if s.failures >= MOST_ATTEMPTS),
            ),
            inputs={file: signature for job in jobs for file, signature in job.inputs.items()},
        )

    def _run_jobs(self, progress: Progress, is_wanted: Callable[[Job], bool]) -> Snapshot:
        """`is_wanted` is asked about a job just before it would start, when the jobs before it have run."""
        unwanted: set[Job] = set()
        while left := {
            j: s for j, s in self.scheduler.pending().items() if j not in unwanted and s.failures < MOST_ATTEMPTS
        }:
            self._woken.clear()
            if (job := self.scheduler.next_job(left)) is None:
                self._woken.wait(self.scheduler.seconds_to_retry() or FIRST_RETRY_SECONDS)
            elif left[job].run is None and not is_wanted(job):
                unwanted.add(job)
            else:
                self.scheduler.step(job, progress)
                if isinstance(job, CachedIndexer) and left[job].run is None:
                    job.save()
        return self.snapshot()

    def _all_settings(self) -> list[Settings]:
        return [folder.settings.settings for folder in self.folders.values()] or [self._settings.settings]

    def _set_buffer(self, file: Path, text: str | None) -> None:
        self._buffers.pop(file, None)
        self._buffers |= {} if text is None else {file: text}
        for root, folder in self.folders.items():
            if path := relative_inside(root, file):
                folder.buffers.pop(path, None)
                folder.buffers |= {} if text is None else {path: text}
                folder.lister.stats.invalidate([path])
                self.scheduler.publish(BuffersChanged(root, frozenset({path})))

    def _component_corpus(self) -> ComponentCorpus:
        """Whatever equals a part of the last corpus is replaced by that part, which keeps what it has computed."""
        last, uses = self._components, self._library_set.uses
        libraries = [
            ComponentSource(Origin.LIBRARY, each.label, path, each.cached.index, each.is_jdk, uses[path])
            for path, each in self.libraries.by_location.items()
            if path in uses
        ]
        known = {source: source for source in last.index.sources}
        own = [source for folder in self.folders.values() for source in folder.component_sources()]
        index = ComponentIndex([known.get(each, each) for each in (*own, *libraries)], self._library_set.modules)
        is_same = (index.sources, index.modules) == (last.index.sources, last.index.modules)
        histories = {root: folder.history_facets() for root, folder in self.folders.items()}
        corpus = ComponentCorpus(last.index if is_same else index, histories, self._loader.encoder)
        return last if corpus == last else corpus
