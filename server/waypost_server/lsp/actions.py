"""Code actions, which bring Waypost's commands to editors that have no plugin for it."""

import msgspec
from lsprotocol import types as lsp

from waypost_model.components.extract.sources import extract_named_on
from waypost_model.confinement import inside
from waypost_model.languages import has_components
from waypost_server.lsp.connection import Connection
from waypost_server.lsp.hover import dismissal_of
from waypost_server.service.params import DocumentPosition
from waypost_server.service.positions import Position, Range, text_within
from waypost_server.service.reuse import suggest
from waypost_server.service.uris import path_of

SHORTEST_REPORT = 8


async def code_actions(ls: Connection, params: lsp.CodeActionParams) -> list[lsp.Command]:
    if params.context.only and lsp.CodeActionKind.Empty not in params.context.only:
        return []
    return await ls.compute(lambda: _commands(ls, params.text_document.uri, params.range))


def _commands(ls: Connection, uri: str, selection: lsp.Range) -> list[lsp.Command]:
    text, path, commands = ls.text_of(uri), path_of(uri), []
    span = Range(*(Position(end.line, end.character) for end in (selection.start, selection.end)))
    selected = text_within(text, span, ls.session.encoding)
    if len(selected.strip()) >= SHORTEST_REPORT and not ls.has_own_views:
        commands.append(
            lsp.Command("Localize bug from selection", "waypost/localizeBug", arguments=[{"report": selected}])
        )
    in_workspace = path and any(inside(root, path) for root in ls.session.roots)
    if path and in_workspace and has_components(path.name) and extract_named_on(path.name, text, span.start.line):
        place = {"uri": uri, "position": {"line": span.start.line, "character": 0}}
        command = "waypost.addToCatalog" if ls.has_own_views else "waypost/catalogAdd"
        commands.append(lsp.Command("Add to Waypost catalog", command, arguments=[{"location": place}]))
    if in_workspace and not ls.has_own_views:
        subject, components = msgspec.structs.astuple(suggest(ls.session, DocumentPosition(uri, span.start)))
        for found in components:
            title = f"Never suggest {found.short_name} here"
            commands.append(
                lsp.Command(title, "waypost/dismissSuggestion", arguments=[dismissal_of(uri, subject, found)])
            )
    if ls.marked:
        commands.append(lsp.Command("Clear Waypost results", "waypost/clearResults"))
    return commands
