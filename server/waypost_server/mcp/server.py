"""Serves the tools over standard input and output, from a live workspace like the language server's."""

import asyncio
import os
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from waypost_model import __version__
from waypost_model.errors import InputError, WaypostError
from waypost_model.process import keep_memory_low
from waypost_server.mcp.tools import TOOLS
from waypost_server.service.live import LiveSession
from waypost_server.service.uris import file_named
from waypost_server.workspace.events import Rescan
from waypost_server.workspace.job import Priority

EVENT_SECONDS = 0.02
"""An agent may call the moment it has written a file. The event of that write gets this long to arrive."""
POLL_SECONDS, POLLS_PER_REPORT = 0.005, 100
SAVE_SECONDS = 2.0

_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_INSTRUCTIONS = (
    "For any bug in this repository, call localize_bug first. Before you write a helper, call find_components."
)


class _Tools:
    def __init__(self, root: Path) -> None:
        self._root, self._doing = root, "Indexing"
        self.session = LiveSession(self._on_progress, lambda snapshot: None)
        self.session.open_folder(root)
        self.session.writer.start()

    async def list(self, context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        tools = [
            types.Tool(name=name, description=t.description, input_schema=t.schema(), annotations=_READ_ONLY)
            for name, t in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            text, failed = await self._answer(context, params.name, dict(params.arguments or {})), False
        except WaypostError as error:
            text, failed = str(error), True
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text.encode(errors="replace").decode())], is_error=failed
        )

    async def _answer(self, context: ServerRequestContext[Any], name: str, arguments: dict[str, Any]) -> str:
        if (tool := TOOLS.get(name)) is None:
            raise InputError(f"there is no tool '{name}'; the tools are: {', '.join(TOOLS)}")
        if unknown := arguments.keys() - tool.arguments:
            raise InputError(f"{name} takes no '{min(unknown)}'; it takes: {', '.join(tool.arguments)}")
        if isinstance(caller := arguments.get("caller"), str):
            arguments["caller"] = file_named(self._root, caller).as_uri()
        await self._until_current(context, tool.needs)
        return tool.text(await self.session.compute(partial(tool.request.answer, self.session, arguments)))

    async def _until_current(self, context: ServerRequestContext[Any], needs: Collection[Priority]) -> None:
        """An agent cannot be told to look again in a moment, as an editor can, so it waits."""
        await asyncio.sleep(EVENT_SECONDS)
        if not self.session.snapshot().is_watched:
            self.session.notify(Rescan(self._root))
        polls = 0
        while not self.session.snapshot().has_settled(needs):
            await asyncio.sleep(POLL_SECONDS)
            if (polls := polls + 1) % POLLS_PER_REPORT == 0:
                await context.session.report_progress(polls, message=self._doing)

    def _on_progress(self, title: str, done: int, total: int) -> None:
        self._doing = f"{title} {100 * done // max(total, 1)}%"


def run(root: Path) -> None:
    keep_memory_low()
    asyncio.run(_serve(root))
    os._exit(0)  # threads may be in the middle of long work, and a kill is safe for the cache


async def _serve(root: Path) -> None:
    async with stdio_server() as (reading, writing):  # from here on, no stray output can reach the client
        tools = _Tools(root)
        server = Server(
            "waypost",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=tools.list,
            on_call_tool=tools.call,
        )
        await server.run(reading, writing, server.create_initialization_options())
        tools.session.writer.save(SAVE_SECONDS)
