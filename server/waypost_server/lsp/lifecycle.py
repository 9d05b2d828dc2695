"""Start and end, folders, settings and open documents: what the client tells the writer."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from waypost_model.languages import is_code
from waypost_model.process import exit_with
from waypost_server.lsp.connection import Connection
from waypost_server.lsp.showing import unmark
from waypost_server.service.uris import path_of
from waypost_server.workspace.discovery import enclosing_root
from waypost_server.workspace.events import OverridesChanged
from waypost_server.workspace.settings import Layer

SAVE_SECONDS = 2.0


def initialize(ls: Connection, params: lsp.InitializeParams) -> None:
    # An editor in a container or on another machine names a process that is not here.
    if params.process_id and psutil.pid_exists(params.process_id):
        exit_with(params.process_id)
    ls.session.encoding = lsp.PositionEncodingKind(ls.workspace.position_encoding or "utf-16").value
    ls.initial_settings = _settings_in(params.initialization_options)
    ls.session.notify(OverridesChanged(None, ls.initial_settings))
    for uri in [folder.uri for folder in params.workspace_folders or ()] or [ls.workspace.root_uri or ""]:
        _add_folder(ls, path_of(uri))


async def initialized(ls: Connection, params: lsp.InitializedParams) -> None:
    # Settings may name the JDK or forbid the download, so they are awaited; but not for long.
    await asyncio.wait([asyncio.ensure_future(_pull_settings(ls, {}))], timeout=1)
    ls.start_indexing()


async def did_change_configuration(ls: Connection, params: lsp.DidChangeConfigurationParams) -> None:
    pushed = _settings_in(params.settings)
    if not (pushed.keys() <= set(Layer.__struct_fields__) or "waypost" in (params.settings or {})):
        pushed = {}  # some editors send every server the settings of all
    if pushed:
        ls.session.notify(OverridesChanged(None, ls.initial_settings | pushed))
    await _pull_settings(ls, pushed)


def did_change_workspace_folders(ls: Connection, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        if root := path_of(folder.uri):
            ls.session.close_folder(root)
    for folder in params.event.added:
        _add_folder(ls, path_of(folder.uri))


def did_open(ls: Connection, params: lsp.DidOpenTextDocumentParams) -> None:
    path = path_of(params.text_document.uri)
    if not ls.session.roots and path and is_code(path.name):
        root = enclosing_root(path.parent)
        if not Path.home().is_relative_to(root):  # a stray file must not have a whole home folder indexed
            _add_folder(ls, root)
    _set_text(ls, params.text_document.uri, params.text_document.text)


def did_change(ls: Connection, params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    unmark(ls, {uri})
    _set_text(ls, uri, ls.workspace.get_text_document(uri).source)


def did_close(ls: Connection, params: lsp.DidCloseTextDocumentParams) -> None:
    _set_text(ls, params.text_document.uri, None)


def shutdown(ls: Connection, params: None) -> None:
    ls.session.writer.save(SAVE_SECONDS)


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


def _add_folder(ls: Connection, root: Path | None) -> None:
    if root and not os.path.isdir(root):
        ls.tell(f"the folder {root} does not exist", lsp.MessageType.Warning)
    elif root:
        ls.session.open_folder(root)


def _set_text(ls: Connection, uri: str, text: str | None) -> None:
    if path := path_of(uri):
        ls.session.set_buffer(path, text)


async def _pull_settings(ls: Connection, pushed: dict[str, Any]) -> None:
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.configuration:
        with suppress(JsonRpcException):
            asked = lsp.ConfigurationParams([lsp.ConfigurationItem(section="waypost")])
            for section in await ls.workspace_configuration_async(asked) or ():
                if pulled := _settings_in(section):
                    ls.session.notify(OverridesChanged(None, ls.initial_settings | pushed | pulled))


def _settings_in(value: object) -> dict[str, Any]:
    """Settings may be bare or under "waypost". `server` and `trace` belong to the client."""
    section = value.get("waypost", value) if isinstance(value, dict) else None
    items = section.items() if isinstance(section, dict) else ()
    return {name: value for name, value in items if name not in ("server", "trace") and value is not None}
