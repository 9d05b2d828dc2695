"""A client for the real server process."""

import asyncio
import os
from contextlib import asynccontextmanager

from lsprotocol import types as lsp
from pygls.protocol import JsonRPCResponseMessage
from pytest_lsp import make_test_lsp_client

from support import WAYPOST

PATIENCE_SECONDS = 60


class Editor:
    def __init__(self, client):
        self.client = client
        self.settings = {}
        self.progress = []

    async def ask(self, method, params=None):
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), PATIENCE_SECONDS)

    async def ready(self):
        return await eventually(lambda: self.ask("waypost/status"), lambda status: status["ready"])

    async def paths(self, report):
        return [file["path"] for file in (await self.ask("waypost/localizeBug", {"report": report}))["files"]]

    async def sees(self, word, expected):
        """Waits until exactly these files are known to hold the word."""

        def holders(answer):
            return [
                file["path"] for file in answer["files"] if f"shares words with the report: {word}" in file["reasons"]
            ]

        await eventually(lambda: self.ask("waypost/localizeBug", {"report": word}), lambda a: holders(a) == expected)

    def open(self, file, text=None):
        document = lsp.TextDocumentItem(file.as_uri(), "java", 1, file.read_text() if text is None else text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(document))

    async def hover(self, file, line, character):
        params = lsp.HoverParams(lsp.TextDocumentIdentifier(file.as_uri()), lsp.Position(line, character))
        return await self.client.text_document_hover_async(params)


async def eventually(fetch, holds):
    for _ in range(PATIENCE_SECONDS * 50):
        if holds(value := await fetch()):
            return value
        await asyncio.sleep(0.02)
    raise AssertionError(f"still {value}")


@asynccontextmanager
async def editor(*roots, options=None, encoding="utf-16", markup="markdown", process_id=None, command=WAYPOST):
    client = make_test_lsp_client()
    client.protocol._converter.register_structure_hook(JsonRPCResponseMessage, lambda data, kind: kind(**data))
    session = Editor(client)
    client.protocol.fm.features[lsp.WORKSPACE_CONFIGURATION] = lambda params: [session.settings]
    client.protocol.fm.features[lsp.PROGRESS] = lambda params: session.progress.append(params.value["kind"])
    await client.start_io(*command, "serve", "--stdio")
    capabilities = lsp.ClientCapabilities(
        general=lsp.GeneralClientCapabilities(position_encodings=[encoding]),
        window=lsp.WindowClientCapabilities(True, show_document=lsp.ShowDocumentClientCapabilities(True)),
        workspace=lsp.WorkspaceClientCapabilities(configuration=True, workspace_folders=True),
        text_document=lsp.TextDocumentClientCapabilities(
            hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind(markup)]),
            publish_diagnostics=lsp.PublishDiagnosticsClientCapabilities(),
        ),
    )
    folders = [lsp.WorkspaceFolder(root.as_uri(), root.name) for root in roots]
    await client.initialize_session(
        lsp.InitializeParams(
            capabilities, process_id or os.getpid(), initialization_options=options, workspace_folders=folders
        )
    )
    try:
        yield session
    finally:
        if client._server.returncode is None:
            await client.shutdown_session()
        await client.stop()
