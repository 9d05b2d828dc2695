"""Indexing one library, once for all workspaces."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from waypost_model.components.libraries import Library
from waypost_model.errors import InputError
from waypost_model.index.segment import Segment
from waypost_model.index.snapshot import Index
from waypost_model.index.store import Stamp, Store, Stored
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress
from waypost_server.workspace.chore import CachedChore, Steps

SOURCES_PER_JOB = 250


class Librarian(CachedChore):
    """Keeps one of a library's indexes; a library that has changed is indexed anew."""

    def __init__(
        self,
        title: str,
        library: Library,
        folder: Path,
        sources: Callable[[], list[str]],
        read: Callable[[Sequence[str]], Segment | None],
    ) -> None:
        super().__init__(Store(folder))
        self.title = title
        self._library, self._sources, self._read = library, sources, read

    def is_quick(self) -> bool:
        self.load()
        with suppress(InputError, OSError):
            return self._library.edition() in self.state.stamps or len(self._sources()) <= SOURCES_PER_JOB
        return True

    def run(self, progress: Progress) -> Steps:
        self.load()
        try:
            stamps = {self._library.edition(): Stamp(0, 0, 0)}
            jobs = [] if stamps == self.state.stamps else chunks(self._sources(), SOURCES_PER_JOB)
        except (InputError, OSError) as error:
            self.state, self.note = Stored(), f"The library {self._library.location} is left out: {error}."
            return
        if stamps == self.state.stamps:
            return
        segments = []
        for number, segment in enumerate(in_workers(self._read, jobs), 1):
            segments += [segment] if segment else []
            progress(f"Indexing {self.title}", number, len(jobs))
            yield
        self.state = Stored(Index.of(segments).compacted(), stamps)
        self.save()
