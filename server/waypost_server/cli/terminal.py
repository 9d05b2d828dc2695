"""Writing to a terminal: results to stdout, notes and progress to stderr, and others' text as mere text."""

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from waypost_model.progress import Progress

SECONDS_BETWEEN_LINES = 2

# Control characters, line separators, what reverses the direction of writing, and undecodable bytes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    safe = _UNSAFE.sub(lambda found: " " if found[0].isspace() else "?", text)
    encoding = sys.stdout.encoding or "utf-8"
    return safe.encode(encoding, errors="replace").decode(encoding)


def styled(text: str, **style: Any) -> str:
    return click.style(printable(text), **style)


def print_lines(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines).rstrip())


def print_json(answer: object) -> None:
    import msgspec

    click.echo(json.dumps(msgspec.to_builtins(answer), indent=2))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(styled(f"note: {note}", fg="yellow"), err=True)


def clickable(uri: str, line: int) -> str:
    """`path:line`, from the current folder where the file is under it. `line` counts from 0."""
    from urllib.parse import unquote, urlparse

    if not uri.startswith("file:"):
        return uri
    name = unquote(urlparse(uri).path, errors="surrogateescape")
    path = Path(name.lstrip("/") if os.name == "nt" else name)
    with suppress(ValueError):
        path = path.relative_to(Path.cwd())
    return f"{path}:{line + 1}"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal; elsewhere, a line as each long task starts, and then one every few seconds."""
    tasks: dict[str, Any] = {}
    bars, next_line = None, 0.0

    def report(title: str, done: int, total: int) -> None:
        nonlocal bars, next_line
        if title not in tasks and done >= total:
            return
        if not sys.stderr.isatty():
            if title not in tasks or time.monotonic() > next_line:
                tasks[title], next_line = None, time.monotonic() + SECONDS_BETWEEN_LINES
                click.echo(f"{printable(title)}... {done / max(total, 1):.0%}", err=True)
            return
        if bars is None:
            bars = _started_bars()
        if title not in tasks:
            tasks[title] = bars.add_task(printable(title))
        bars.update(tasks[title], completed=done, total=total, visible=done < total)
        bars.stop() if bars.finished else bars.start()  # a live display would overwrite what is printed next

    try:
        yield report
    finally:
        if bars:
            bars.stop()


def _started_bars() -> Any:
    from rich import progress
    from rich.console import Console

    title = progress.TextColumn("{task.description}", markup=False)
    columns = title, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
    bars = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bars.start()
    return bars
