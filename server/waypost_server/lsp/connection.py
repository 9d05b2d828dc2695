"""One connection to an editor: its session, its abilities, and what it has been told."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from waypost_model import __version__
from waypost_model.errors import InputError, WaypostError
from waypost_model.text.decoding import with_plain_newlines
from waypost_server.lsp.progress import IndexingProgress
from waypost_server.lsp.protocol import Protocol
from waypost_server.service.live import LiveSession
from waypost_server.service.uris import path_of
from waypost_server.workspace.snapshot import Snapshot

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Connection(LanguageServer):
    def __init__(self) -> None:
        # Whole texts are synchronized, because pygls would split lines at form feeds too, and misplace an edit.
        super().__init__("waypost", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.session = LiveSession(self._on_progress, self._on_snapshot)
        self.initial_settings: dict[str, Any] = {}
        self.marked: set[str] = set()
        """The URIs that carry results as diagnostics."""
        self._progress = IndexingProgress(self)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._told: set[str] = set()
        self._logged: set[str] = set()

    def start_indexing(self) -> None:
        if self._loop is None:
            self._loop = asyncio.get_running_loop()
            self._progress.report("Indexing", 0, 1)
            self.session.writer.start()

    @property
    def has_own_views(self) -> bool:
        """Waypost's VS Code extension shows results itself."""
        experimental = self.client_capabilities.experimental
        return isinstance(experimental, dict) and bool(experimental.get("waypostViews"))

    def text_of(self, uri: str) -> str:
        """Unlike the session, this also knows buffers that have no file."""
        if path_of(uri):
            return self.session.document(uri).text
        document = self.workspace.text_documents.get(unquote(uri))
        return with_plain_newlines(document.source) if document else ""

    async def compute(self, work: Callable[[], Result]) -> Result:
        try:
            return await self.session.compute(work)
        except InputError as error:
            raise JsonRpcInvalidParams(str(error)) from None
        except WaypostError as error:
            raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed) from None

    def tell(self, message: str, level: lsp.MessageType = lsp.MessageType.Info) -> None:
        text = "".join(filter(str.isprintable, message)).replace("](", "] (")  # VS Code would make that a link
        self.window_show_message(lsp.ShowMessageParams(level, f"Waypost: {text.strip()}"))

    def report_server_error(self, error: Exception, source: Any) -> None:
        log.debug("%s: %s", source.__name__, error)  # a request's error is in its reply, and needs no popup

    def _on_progress(self, title: str, done: int, total: int) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self._progress.report, title, done, total)

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self._announce, snapshot)

    def _announce(self, snapshot: Snapshot) -> None:
        """Each warning is shown once for as long as it lasts, and each note is logged once."""
        if len(snapshot.pending) <= len(snapshot.failures):
            self._progress.finish()
        for warning in set(snapshot.warnings) - self._told:
            self.tell(warning, lsp.MessageType.Warning)
        notes = {*snapshot.notes, *(note for folder in snapshot.folders for note in folder.notes)}
        for note in notes - self._logged:
            self.window_log_message(lsp.LogMessageParams(lsp.MessageType.Warning, note))
        self._told, self._logged = set(snapshot.warnings), notes
