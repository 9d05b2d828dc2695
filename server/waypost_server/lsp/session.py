"""The state of one connection: the writer, the client's abilities, and where requests run."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from waypost_model import __version__
from waypost_model.errors import InputError, WaypostError
from waypost_model.process import keep_memory_low
from waypost_model.text.decoding import with_plain_newlines
from waypost_server.answers.components import Document
from waypost_server.lsp.progress import IndexingProgress
from waypost_server.lsp.protocol import Protocol
from waypost_server.lsp.uris import path_of, required_path
from waypost_server.workspace.texts import read_source
from waypost_server.workspace.workspace import Snapshot
from waypost_server.workspace.writer import Writer

Result = TypeVar("Result")

REQUEST_THREADS = 3

log = logging.getLogger(__name__)


class Session(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls would split lines at form feeds too, and apply an edit to the wrong one.
        super().__init__("waypost", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.writer = Writer(self._on_progress, self._on_snapshot)
        self.roots: list[Path] = []
        self.initial_settings: dict[str, Any] = {}
        self.texts: dict[str | Path, str] = {}
        """Open documents, by path, or by URI where they have none."""
        self.marked: set[str] = set()
        """The URIs that carry results as diagnostics."""
        self._requests = ThreadPoolExecutor(REQUEST_THREADS, "request")  # pygls's own pool also reads stdin
        self._progress = IndexingProgress(self)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._told: set[str] = set()

    def start_indexing(self) -> None:
        if self._loop is None:
            self._loop = asyncio.get_running_loop()
            self._progress.report("Indexing", 0, 1)
            self.writer.start()

    @property
    def snapshot(self) -> Snapshot:
        unread = self.writer.has_unread_changes  # read first: the snapshot may only be newer than this
        snapshot = self.writer.snapshot
        pending = snapshot.pending or ("changes",) * unread
        return replace(snapshot, pending=pending, notes=(*snapshot.notes, *self.writer.watch_notes))

    @property
    def encoding(self) -> str:
        encoding = self.workspace.position_encoding or lsp.PositionEncodingKind.Utf16
        return str(lsp.PositionEncodingKind(encoding).value)

    @property
    def has_own_views(self) -> bool:
        """Waypost's VS Code extension shows results itself."""
        experimental = self.client_capabilities.experimental
        return isinstance(experimental, dict) and bool(experimental.get("waypostViews"))

    def text_of(self, uri: str) -> str:
        path = path_of(uri)
        if (text := self.texts.get(path or uri)) is not None:
            return with_plain_newlines(text).removeprefix("\ufeff")
        return read_source(path.parent, path.name, {}) if path else ""

    def document(self, uri: str) -> Document:
        return Document(required_path(uri), self.text_of(uri))

    async def compute(self, work: Callable[[], Result]) -> Result:
        """Off the event loop, so that other requests, and the cancelling of this one, get through."""
        try:
            with self.writer.giving_way():
                return await asyncio.wrap_future(self._requests.submit(work))
        except InputError as error:
            raise JsonRpcInvalidParams(str(error)) from None
        except WaypostError as error:
            raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed) from None

    def tell(self, message: str, level: lsp.MessageType = lsp.MessageType.Info) -> None:
        text = "".join(filter(str.isprintable, message)).replace("](", "] (")  # VS Code would make that a link
        self.window_show_message(lsp.ShowMessageParams(level, f"Waypost: {text.strip()}"))

    def report_server_error(self, error: Exception, source: Any) -> None:
        log.debug("%s: %s", source.__name__, error)  # a request's error is in its reply; no popup besides

    def _on_progress(self, title: str, done: int, total: int) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self._progress.report, title, done, total)

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        keep_memory_low(sum(shelf.components.size for shelf in snapshot.stock.shelves))
        if self._loop:
            self._loop.call_soon_threadsafe(self._announce, snapshot)

    def _announce(self, snapshot: Snapshot) -> None:
        if not snapshot.pending:
            self._progress.finish()
        for problem in set(snapshot.setting_problems) - self._told:
            self.tell(problem, lsp.MessageType.Warning)
        notes = {*snapshot.notes, *(note for folder in snapshot.folders for note in folder.notes)}
        for note in notes - self._told:
            self.window_log_message(lsp.LogMessageParams(lsp.MessageType.Warning, note))
        self._told = notes
