"""`waypost index`, `status` and `serve`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from waypost_model.errors import InputError
from waypost_server.cli import options
from waypost_server.cli.terminal import print_json, print_notes, progress_bars

if TYPE_CHECKING:
    from waypost_server.workspace.workspace import Snapshot


@click.command()
@click.option("--rebuild", is_flag=True, help="Discard this workspace's cache first.")
@options.libraries
@options.root
@options.as_json
def index(rebuild: bool, libraries: tuple[Path, ...], root: Path, as_json: bool) -> None:
    """Index the workspace and its libraries ahead of time."""
    from waypost_server.workspace.caches import remove_orphans
    from waypost_server.workspace.workspace import Workspace

    remove_orphans()
    workspace = Workspace([root], {"libraries": options.absolute(libraries)})
    if rebuild:
        workspace.folders[root].rebuild()
    with progress_bars() as progress:
        _require_java(workspace.finish(progress, only_localization=True))
        _print_status(workspace.finish(progress), as_json)


@click.command()
@options.libraries
@options.root
@options.as_json
def status(libraries: tuple[Path, ...], root: Path, as_json: bool) -> None:
    """Say what is indexed, what was skipped and why, and what is still pending."""
    from waypost_server.workspace.workspace import Workspace

    workspace = Workspace([root], {"libraries": options.absolute(libraries)})
    with progress_bars() as progress:
        _require_java(workspace.finish(progress, only_localization=True))
    _print_status(workspace.survey(), as_json)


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


COMMANDS = (index, status, serve)


def _require_java(snapshot: "Snapshot") -> None:
    (folder,) = snapshot.folders
    if not (folder.stamps or folder.skipped):
        raise InputError(f"there are no Java files in {folder.root}")


def _print_status(snapshot: "Snapshot", as_json: bool) -> None:
    from waypost_server.answers.status import status_of
    from waypost_server.cli.rendering import status_lines

    answer = status_of(snapshot)
    print_notes(answer.notes)
    print_json(answer) if as_json else click.echo("\n".join(status_lines(answer)))
