"""Work-done progress for indexing: one bar, from the first long task until nothing is pending."""

import asyncio
import time
from itertools import count

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

_SECONDS_BETWEEN_REPORTS = 0.25


class IndexingProgress:
    """Used on the event loop only."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._tokens = (f"waypost-indexing-{number}" for number in count())
        self._updates: asyncio.Queue[tuple[str, int] | None] = asyncio.Queue()
        self._bar: asyncio.Task[None] | None = None
        self._last = ("", 0.0)

    def report(self, title: str, done: int, total: int) -> None:
        if title != self._last[0]:
            self._server.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, title))
        elif time.monotonic() - self._last[1] < _SECONDS_BETWEEN_REPORTS:
            return
        self._last = title, time.monotonic()
        window = self._server.client_capabilities.window
        if window and window.work_done_progress:
            if self._bar is None:
                self._updates = asyncio.Queue()
                self._bar = asyncio.create_task(self._show(self._updates))
            self._updates.put_nowait((title, min(100 * done // max(total, 1), 100)))

    def finish(self) -> None:
        if self._bar:
            self._updates.put_nowait(None)
            self._bar = None

    async def _show(self, updates: asyncio.Queue[tuple[str, int] | None]) -> None:
        progress, token = self._server.work_done_progress, next(self._tokens)
        try:
            await progress.create_async(token)
        except JsonRpcException:
            return
        progress.begin(token, lsp.WorkDoneProgressBegin(title="Waypost", message="Indexing"))
        while update := await updates.get():
            # In the message, since the protocol's own percentage may not fall when the next task starts.
            progress.report(token, lsp.WorkDoneProgressReport(message=f"{update[0]} {update[1]}%"))
        progress.end(token, lsp.WorkDoneProgressEnd())
        progress.tokens.pop(token, None)
