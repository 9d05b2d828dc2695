"""`waypost index`, `status`, `serve` and `mcp`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from waypost_model.errors import InputError, WaypostError
from waypost_server.cli import options
from waypost_server.cli.asking import as_overrides
from waypost_server.cli.terminal import print_json, print_notes, progress_bars

if TYPE_CHECKING:
    from waypost_server.service.session import Session
    from waypost_server.workspace.snapshot import Snapshot


@click.command()
@click.option("--rebuild", is_flag=True, help="Discard this workspace's cache first.")
@options.libraries
@options.root
@options.as_json
def index(rebuild: bool, libraries: tuple[Path, ...], root: Path, as_json: bool) -> None:
    """Index the workspace and its libraries ahead of time."""
    from waypost_server.service.params import NoParams
    from waypost_server.service.session import BatchSession
    from waypost_server.service.status import rebuild_index
    from waypost_server.workspace.caches import remove_orphans

    remove_orphans()
    with progress_bars() as progress:
        session = BatchSession(root, as_overrides(libraries=libraries), progress, waits_for_download=True)
        if rebuild:
            rebuild_index(session, NoParams())
        _require_code(session)
        snapshot = session.snapshot()
    _print_status(snapshot, as_json)
    if snapshot.failures:
        raise WaypostError("indexing failed")


@click.command()
@options.libraries
@options.root
@options.as_json
def status(libraries: tuple[Path, ...], root: Path, as_json: bool) -> None:
    """Say what is indexed, what was skipped and why, and what is still pending."""
    from waypost_server.service.session import BatchSession

    with progress_bars() as progress:
        session = BatchSession(root, as_overrides(libraries=libraries), progress)
        _require_code(session)
    _print_status(session.workspace.survey(), as_json)


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted for editors that pass it.")
def serve() -> None:
    """Run the language server on standard input and output."""
    # Before any import: a stray print, ours or a worker's, must never reach the editor's stream.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    from waypost_server.lsp.server import run

    run(reader, writer)


@click.command()
@options.root
def mcp(root: Path) -> None:
    """Run the MCP server for coding agents on standard input and output."""
    from waypost_server.mcp.server import run

    run(root)


COMMANDS = (index, status, serve, mcp)


def _require_code(session: "Session") -> None:
    from waypost_server.service.suspects import NO_CODE
    from waypost_server.workspace.workspace import FOR_LOCALIZATION

    (folder,) = session.snapshot(FOR_LOCALIZATION).folders
    if folder.complete and not (folder.code_files or folder.skipped):
        raise InputError(NO_CODE.format(folder.root))


def _print_status(snapshot: "Snapshot", as_json: bool) -> None:
    from waypost_server.cli.rendering import status_lines
    from waypost_server.service.status import status_of

    answer = status_of(snapshot)
    print_notes(answer.notes)
    print_json(answer) if as_json else click.echo("\n".join(status_lines(answer)))
