"""Start and end, folders, settings and open documents: what the client tells the writer."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from waypost_model.java.paths import is_java
from waypost_model.process import exit_with
from waypost_server.lsp.session import Session
from waypost_server.lsp.showing import unmark
from waypost_server.lsp.uris import path_of
from waypost_server.workspace.discovery import enclosing_root, is_source

SAVE_SECONDS = 2.0


def initialize(ls: Session, params: lsp.InitializeParams) -> None:
    # An editor in a container or on another machine names a process that is not here.
    if params.process_id and psutil.pid_exists(params.process_id):
        exit_with(params.process_id)
    ls.initial_settings = _settings_in(params.initialization_options)
    ls.writer.configure(ls.initial_settings)
    for uri in [folder.uri for folder in params.workspace_folders or ()] or [ls.workspace.root_uri or ""]:
        _add_folder(ls, path_of(uri))


async def initialized(ls: Session, params: lsp.InitializedParams) -> None:
    # Settings may name the JDK or forbid the download, so they are awaited; but not for long.
    await asyncio.wait([asyncio.ensure_future(_pull_settings(ls, {}))], timeout=1)
    ls.start_indexing()


async def did_change_configuration(ls: Session, params: lsp.DidChangeConfigurationParams) -> None:
    pushed = _settings_in(params.settings)
    if pushed:
        ls.writer.configure(ls.initial_settings | pushed)
    await _pull_settings(ls, pushed)


def did_change_workspace_folders(ls: Session, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        if (root := path_of(folder.uri)) and root in ls.roots:
            ls.roots.remove(root)
            ls.writer.remove_folder(root)
    for folder in params.event.added:
        _add_folder(ls, path_of(folder.uri))


def did_open(ls: Session, params: lsp.DidOpenTextDocumentParams) -> None:
    path = path_of(params.text_document.uri)
    if not ls.roots and path and is_java(path.name):
        root = enclosing_root(path.parent)
        if not Path.home().is_relative_to(root):  # a stray file must not have a whole home folder indexed
            _add_folder(ls, root)
    _set_text(ls, params.text_document.uri, params.text_document.text)


def did_change(ls: Session, params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    unmark(ls, {uri})
    _set_text(ls, uri, ls.workspace.get_text_document(uri).source)


def did_close(ls: Session, params: lsp.DidCloseTextDocumentParams) -> None:
    _set_text(ls, params.text_document.uri, None)


def shutdown(ls: Session, params: None) -> None:
    ls.writer.save(SAVE_SECONDS)


HANDLERS: dict[str, Any] = {
    lsp.INITIALIZE: initialize,
    lsp.INITIALIZED: initialized,
    lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: did_change_configuration,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: did_change_workspace_folders,
    lsp.TEXT_DOCUMENT_DID_OPEN: did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: did_change,
    lsp.TEXT_DOCUMENT_DID_CLOSE: did_close,
    lsp.SHUTDOWN: shutdown,
}


def _add_folder(ls: Session, root: Path | None) -> None:
    if root and not root.is_dir():
        ls.tell(f"the folder {root} does not exist", lsp.MessageType.Warning)
    elif root and root not in ls.roots:
        ls.roots.append(root)
        ls.writer.add_folder(root)


def _set_text(ls: Session, uri: str, text: str | None) -> None:
    path = path_of(uri)
    if text is None:
        ls.texts.pop(path or uri, None)
    else:
        ls.texts[path or uri] = text
    if path and is_source(path.name):
        ls.writer.set_buffer(path, text)


async def _pull_settings(ls: Session, pushed: dict[str, Any]) -> None:
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.configuration:
        with suppress(JsonRpcException):
            asked = lsp.ConfigurationParams([lsp.ConfigurationItem(section="waypost")])
            for section in await ls.workspace_configuration_async(asked) or ():
                if pulled := _settings_in(section):
                    ls.writer.configure(ls.initial_settings | pushed | pulled)


def _settings_in(value: object) -> dict[str, Any]:
    """Bare, or under "waypost"; `server` and `trace` belong to the client."""
    section = value.get("waypost", value) if isinstance(value, dict) else None
    items = section.items() if isinstance(section, dict) else ()
    return {name: value for name, value in items if name not in ("server", "trace") and value is not None}
