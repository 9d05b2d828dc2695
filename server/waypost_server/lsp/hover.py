"""The hover: components that already do the job of the one being declared."""

import json
import re
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from urllib.parse import quote

from lsprotocol import types as lsp

from waypost_server.lsp.connection import Connection
from waypost_server.service.found_components import FoundComponent
from waypost_server.service.params import DocumentPosition
from waypost_server.service.positions import Position
from waypost_server.service.reuse import suggest
from waypost_server.service.uris import path_of

TITLE = "Waypost: these may already do this"

_MARKUP = re.compile(r"[\\`*_{}\[\]()<>#!|~&$@:]|(?<=www)\.")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


async def hover(ls: Connection, params: lsp.HoverParams) -> lsp.Hover | None:
    cursor = DocumentPosition(params.text_document.uri, Position(params.position.line, params.position.character))
    if not path_of(cursor.uri) or not (found := await ls.compute(partial(suggest, ls.session, cursor))).components:
        return None
    components = found.components
    dismissals = [dismissal_of(cursor.uri, found.subject, each) for each in components] if ls.has_own_views else []
    if _prefers_markdown(ls.client_capabilities):
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, as_markdown(components, dismissals)))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, as_plain_text(components)))


def dismissal_of(uri: str, subject: str, found: FoundComponent) -> dict[str, str]:
    return {"uri": uri, "subject": subject, "component": found.name}


def as_markdown(components: list[FoundComponent], dismissals: Sequence[dict[str, str]] = ()) -> str:
    """Only Waypost's own extension knows the command that dismisses."""
    items = []
    for found, dismissal in zip_longest(components, dismissals):
        target = found.uri.replace("(", "%28").replace(")", "%29") + _line_fragment(found)
        heading = f"[{_escaped(found.short_name)}]({target}) \N{EM DASH} {_escaped(found.provenance)}"
        if dismissal:
            arguments = quote(json.dumps([dismissal]), safe="")
            heading += f" \N{MIDDLE DOT} [Dismiss](command:waypost.dismissSuggestion?{arguments})"
        signature = found.signature and f"`{_one_line(found.signature).replace('`', '')}`"
        items.append("- " + "  \n  ".join(filter(None, [heading, signature, _escaped(found.summary)])))
    return "\n\n".join([f"**{TITLE}**", *items])


def as_plain_text(components: list[FoundComponent]) -> str:
    items = (
        [
            f"{found.short_name} ({found.provenance})",
            found.signature,
            found.summary,
            found.uri + _line_fragment(found),
        ]
        for found in components
    )
    return "\n\n".join([TITLE, *("\n  ".join(map(_one_line, filter(None, item))) for item in items)])


def _line_fragment(found: FoundComponent) -> str:
    return f"#L{found.range.start.line + 1}" if found.uri.startswith("file:") else ""


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _one_line(text))


def _one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _prefers_markdown(capabilities: lsp.ClientCapabilities) -> bool:
    abilities = capabilities.text_document and capabilities.text_document.hover
    formats = (abilities.content_format if abilities else None) or [lsp.MarkupKind.PlainText]
    return formats[0] == lsp.MarkupKind.Markdown
