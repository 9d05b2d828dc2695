"""The request that works out how a component is called from some file."""

from typing import Literal
from urllib.parse import unquote

import msgspec

from waypost_model.components.insertion import Target, insertion
from waypost_model.errors import InputError
from waypost_model.languages.declarations import Kind
from waypost_server.service.found_components import Call
from waypost_server.service.params import DocumentPosition
from waypost_server.service.positions import Position, Range, width
from waypost_server.service.session import Session


class Chosen(msgspec.Struct):
    """The part of a found component that a call is made from."""

    name: str
    kind: Literal["method", "constructor", "type", "catalog"]
    uri: str
    call: Call | None = None


class InsertCall(DocumentPosition):
    component: Chosen


class TextEdit(msgspec.Struct, rename="camel"):
    range: Range
    new_text: str


class Inserted(msgspec.Struct):
    snippet: str
    edits: list[TextEdit]


def insert_call(session: Session, params: InsertCall) -> Inserted:
    chosen, call, document = params.component, params.component.call, session.document(params.uri)
    if call is None or chosen.kind == "catalog":
        raise InputError(
            f"{chosen.name} cannot be called: it is not code, or its class is abstract or needs an outer instance"
        )
    names = [call.import_name, call.package, call.member]
    if not all(part.replace("$", "_").isidentifier() for name in names if name for part in name.split(".")):
        raise InputError(f"{chosen.name} has no name that can be written in a call")
    class_name = call.import_name.removeprefix(call.package).lstrip(".")
    target = Target(
        Kind[chosen.kind.upper()],
        call.package,
        class_name,
        call.member,
        call.is_static,
        call.parameters,
        unquote(chosen.uri),
    )
    found = insertion(target, document.file.name, document.text, session.snapshot().components.index)
    if found.added_import is None:
        return Inserted(found.snippet, [])
    *above, before = document.text[: found.added_import[0]].split("\n")
    at = Position(len(above), width(before, session.encoding))
    return Inserted(found.snippet, [TextEdit(Range(at, at), found.added_import[1])])
