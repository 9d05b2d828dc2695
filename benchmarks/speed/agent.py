"""The MCP server as a coding agent sees it, through the official client."""

import asyncio
import os
import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from mcp import ClientSession, StdioServerParameters, stdio_client

from speed.client import WAYPOST


def time_calls(root: Path, calls: Sequence[tuple[str, dict[str, Any]]]) -> list[float]:
    """The first time includes the server's start."""

    async def timed() -> list[float]:
        moments = [time.perf_counter()]
        server = StdioServerParameters(command=WAYPOST[0], args=["mcp", f"--root={root}"], env=dict(os.environ))
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            for name, arguments in calls:
                assert not (await session.call_tool(name, arguments)).is_error
                moments.append(time.perf_counter())
        return [end - start for start, end in pairwise(moments)]

    return asyncio.run(timed())
