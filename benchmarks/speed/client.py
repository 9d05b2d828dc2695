"""The server as an editor sees it, with a stopwatch. Linux only: memory is read from /proc."""

import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from waypost_server.workspace.caches import cache_for

WAYPOST = [str(Path(sys.executable).with_name("waypost"))]


class Server:
    def __init__(self, root: Path, jdk: Path) -> None:
        self._started = time.perf_counter()
        self.process = subprocess.Popen([*WAYPOST, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        settings = {"libraries": [str(jdk)]}
        self.ask("initialize", capabilities={}, rootUri=root.as_uri(), initializationOptions=settings)
        self.seconds_to_initialize = self.age
        self._send({"method": "initialized", "params": {}})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.ask("shutdown")
        self._send({"method": "exit"})
        self.process.communicate()

    @property
    def age(self) -> float:
        return time.perf_counter() - self._started

    def ask(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self._send({"id": 1, "method": method, "params": params or None})
        while True:
            header = b"".join(iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(re.findall(rb"Length: (\d+)", header)[0])))
            if "error" in message:
                raise RuntimeError(message["error"])
            if "method" not in message:
                return message["result"]

    def localize(self, report: str) -> Any:
        return self.ask("waypost/localizeBug", report=report)

    def is_ready(self) -> bool:
        return bool(self.ask("waypost/status")["ready"])

    def megabytes(self, field: str) -> float:
        return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024

    def _send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()


def forget(*sources: Path) -> None:
    for source in sources:
        shutil.rmtree(cache_for(source))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def until(holds: Callable[[], object], pause: float = 0.01, patience: float = 600) -> None:
    deadline = time.monotonic() + patience
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(pause)


def run(root: Path, *arguments: str | Path) -> None:
    subprocess.run([*WAYPOST, *arguments], cwd=root, check=True, capture_output=True)


def median_and_p95(times: Iterable[float]) -> str:
    return " / ".join(map(rounded, 1000 * np.percentile(list(times), [50, 95])))


def rounded(value: float) -> str:
    """To three digits, without an exponent."""
    return f"{float(f'{value:.3g}'):g}"
