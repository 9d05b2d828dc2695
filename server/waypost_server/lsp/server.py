"""Builds the language server and runs it."""

import logging
import os
from functools import partial
from typing import Any, BinaryIO

import msgspec
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from waypost_model.process import keep_memory_low
from waypost_server.lsp import lifecycle
from waypost_server.lsp.actions import code_actions
from waypost_server.lsp.connection import Connection
from waypost_server.lsp.hover import hover
from waypost_server.lsp.showing import show, unmark
from waypost_server.service.requests import REQUESTS, Request


def run(reader: BinaryIO, writer: BinaryIO) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    logging.getLogger("waypost_server").setLevel(logging.INFO)  # the editor's log gets the traceback of a failed job
    keep_memory_low()
    server = create_server()
    try:
        server.start_io(reader, writer)
    finally:
        # Threads may be in the middle of long work. A kill is safe for the cache, so none is waited for.
        os._exit(0 if server.protocol._shutdown else 1)


def create_server() -> Connection:
    server = Connection()
    standard = {
        **lifecycle.HANDLERS,
        lsp.TEXT_DOCUMENT_HOVER: hover,
        lsp.TEXT_DOCUMENT_CODE_ACTION: code_actions,
    }
    for method, handler in standard.items():
        server.feature(method)(handler)
    for name, request in REQUESTS.items():
        _register(server, f"waypost/{name}", request)

    @server.command("waypost/clearResults")
    def clear_results(*arguments: Any) -> None:
        unmark(server, server.marked)

    return server


def _register(server: Connection, method: str, request: Request) -> None:
    async def answer(given: Any) -> object:
        return await server.compute(partial(request.answer, server.session, given))

    @server.feature(method)
    async def as_request(given: Any) -> Any:
        return msgspec.to_builtins(await answer(given))

    @server.command(method)
    async def as_command(*arguments: Any) -> Any:
        given = arguments[0] if arguments else None
        if isinstance(given, str) and request.text_field:
            given = {request.text_field: " ".join(map(str, arguments))}
        show(server, result := await answer(given))
        return msgspec.to_builtins(result)


def _is_unexpected(record: logging.LogRecord) -> bool:
    """A refused request is explained in its reply, and needs no traceback in the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcInvalidParams))
