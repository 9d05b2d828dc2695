"""What a request is answered in. A front end makes one session, and passes it to the requests' handlers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waypost_model.confinement import real_path, relative_inside
from waypost_model.errors import InputError
from waypost_model.progress import Progress, silent
from waypost_model.text.decoding import with_plain_newlines
from waypost_server.service.positions import DEFAULT_ENCODING
from waypost_server.service.uris import required_path
from waypost_server.workspace.events import Event
from waypost_server.workspace.job import Priority
from waypost_server.workspace.snapshot import Snapshot
from waypost_server.workspace.texts import read_source
from waypost_server.workspace.workspace import EVERYTHING, Workspace


@dataclass(frozen=True)
class Document:
    """A source file as the asker sees it."""

    file: Path
    text: str


class Session(ABC):
    def __init__(self, progress: Progress = silent) -> None:
        self.progress = progress
        """A request that takes long reports to this."""
        self.roots: list[Path] = []
        self.buffers: dict[Path, str] = {}
        """The texts of open documents, by their real paths."""
        self.encoding = DEFAULT_ENCODING
        """The units in which columns are counted."""

    @abstractmethod
    def snapshot(self, needs: Collection[Priority] = EVERYTHING) -> Snapshot:
        """`needs` names the jobs that the request depends on. A command runs them now, and a server never waits."""

    @abstractmethod
    def notify(self, event: Event) -> None: ...

    def document(self, uri: str) -> Document:
        file = required_path(uri)
        real = real_path(file)
        if (text := self.buffers.get(real)) is not None:
            return Document(file, with_plain_newlines(text).removeprefix("\ufeff"))
        return Document(file, read_source(real.parent, real.name, {}))

    def root_of(self, uri: str | None) -> Path:
        """Return the innermost workspace folder that holds a URI, or without one the first folder."""
        file = required_path(uri) if uri else None
        roots = [root for root in self.roots if file is None or relative_inside(root, file)]
        if not roots:
            raise InputError(f"{file} is in no workspace folder" if file else "no folder is open")
        return max(roots, key=lambda root: len(root.parts)) if file else roots[0]

    def buffers_in(self, root: Path) -> dict[str, str]:
        return {path: text for file, text in self.buffers.copy().items() if (path := relative_inside(root, file))}


class BatchSession(Session):
    """For a command: it indexes what each request needs, on the calling thread."""

    def __init__(
        self,
        root: Path,
        overrides: Mapping[str, Any] | None = None,
        progress: Progress = silent,
        waits_for_download: bool = False,
    ) -> None:
        super().__init__(progress)
        self.roots = [root]
        self.workspace = Workspace([root], overrides, waits_for_download)

    def snapshot(self, needs: Collection[Priority] = EVERYTHING) -> Snapshot:
        return self.workspace.finish(self.progress, needs)

    def notify(self, event: Event) -> None:
        self.workspace.handle(event)
