"""The session of a server: a writer thread keeps the workspace current, and requests read its latest snapshot."""

import asyncio
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from waypost_model.confinement import real_path
from waypost_model.process import keep_memory_low
from waypost_model.progress import Progress
from waypost_server.service.session import Session
from waypost_server.workspace.discovery import is_source
from waypost_server.workspace.events import BufferChanged, Event, FolderClosed, FolderOpened
from waypost_server.workspace.job import Priority
from waypost_server.workspace.snapshot import Snapshot
from waypost_server.workspace.workspace import EVERYTHING
from waypost_server.workspace.writer import Writer

Result = TypeVar("Result")

REQUEST_THREADS = 3


class LiveSession(Session):
    def __init__(self, progress: Progress, on_snapshot: Callable[[Snapshot], None]) -> None:
        """Both callbacks are called on the writer's thread."""
        super().__init__()
        self.writer = Writer(progress, self._on_snapshot)
        self._listener = on_snapshot
        self._requests = ThreadPoolExecutor(REQUEST_THREADS, "request")

    def snapshot(self, needs: Collection[Priority] = EVERYTHING) -> Snapshot:
        return self.writer.snapshot()

    def notify(self, event: Event) -> None:
        self.writer.submit(event)

    async def compute(self, work: Callable[[], Result]) -> Result:
        """Run a request off the event loop, so that other requests, and the cancelling of this one, get through."""
        with self.writer.giving_way():
            return await asyncio.wrap_future(self._requests.submit(work))

    def open_folder(self, root: Path) -> None:
        if real_path(root) not in map(real_path, self.roots):
            self.roots.append(root)
            self.notify(FolderOpened(root))

    def close_folder(self, root: Path) -> None:
        if root in self.roots:
            self.roots.remove(root)
            self.notify(FolderClosed(root))

    def set_buffer(self, file: Path, text: str | None) -> None:
        """None closes the buffer."""
        file = real_path(file)
        if text is None:
            self.buffers.pop(file, None)
        else:
            self.buffers[file] = text
        if is_source(file.name):
            self.notify(BufferChanged(None, file, text))

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        keep_memory_low(sum(source.components.size for source in snapshot.components.index.sources))
        self._listener(snapshot)
