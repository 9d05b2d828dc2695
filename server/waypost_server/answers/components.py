"""The answer to "does something that does this already exist?"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import msgspec
import numpy as np

from waypost_model.arrays import Floats, Ints, Mask
from waypost_model.components import suggestions
from waypost_model.components.extraction import (
    Extract,
    component_at,
    extract_components,
    extract_named_on,
    package_of,
)
from waypost_model.components.facets import ESTIMATED, SEARCHABLE, UNKNOWN
from waypost_model.components.libraries import Library
from waypost_model.components.search import most_used, search
from waypost_model.components.shelf import CATALOG
from waypost_model.components.similar import others, resemblance
from waypost_model.components.stock import Caller, Match
from waypost_model.errors import InputError
from waypost_model.java.declarations import Kind
from waypost_server.answers.localization import PARTIAL
from waypost_server.answers.positions import DEFAULT_ENCODING, Position, Range, line_of, width
from waypost_server.limits import LONGEST_QUERY
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.workspace import Snapshot

_WEB_LINK = re.compile(r"https?://", re.IGNORECASE)


class Call(msgspec.Struct, rename="camel"):
    """What an editor needs to write a call."""

    import_name: str
    class_name: str
    is_static: bool
    parameters: list[str]


class FoundComponent(msgspec.Struct, rename="camel"):
    name: str
    kind: str
    signature: str
    summary: str
    uri: str
    range: Range
    origin: str
    score: float
    facets: dict[str, str]
    estimated: list[str]
    deprecated: bool
    uses: int
    library_uses: int
    call: Call | None

    @property
    def short_name(self) -> str:
        """A type keeps its package, which is all that tells namesakes apart."""
        return self.name if self.call is None or self.kind == "type" else ".".join(self.name.split(".")[-2:])

    @property
    def provenance(self) -> str:
        """Where it is from, and how often it is used."""
        places = [_files(self.uses, "here"), _files(self.library_uses, "there")]
        used = " and ".join(filter(None, places))
        return ", ".join(filter(None, [self.origin, "deprecated" * self.deprecated, used and f"used in {used}"]))


class Found(msgspec.Struct):
    components: list[FoundComponent]
    partial: bool
    notes: list[str]


@dataclass(frozen=True)
class Document:
    """A Java file as the asker sees it."""

    file: Path
    text: str


@dataclass(frozen=True)
class Wish:
    query: str = ""
    like: tuple[Document, int] | None = None
    """A document and a line in it."""
    facets: Mapping[str, str] = field(default_factory=dict)
    caller: Document | None = None

    def __post_init__(self) -> None:
        if len(self.query) > LONGEST_QUERY:
            raise InputError(f"the query is longer than the limit of {LONGEST_QUERY:,} characters")
        if not (self.query.strip() or self.like or self.facets):
            raise InputError("say what to find: words, a signature, a method to be like, or a facet")
        if self.like:
            _declared_at(*self.like, self.like[0].file.name)


def find_components(snapshot: Snapshot, wish: Wish, limit: int, encoding: str = DEFAULT_ENCODING) -> Found:
    stock, document = snapshot.stock, wish.like[0] if wish.like else wish.caller
    caller = _caller(snapshot, document) if document else None
    given = _declared_at(*wish.like, caller.path) if wish.like and caller else None
    allowed = stock.usable(caller and caller.inheriting(given)) & stock.having(wish.facets)
    matches = stock.matches(*_scored(snapshot, wish.query.strip(), given, allowed), limit) if allowed.any() else []
    notes = [*[PARTIAL] * bool(snapshot.pending), *snapshot.notes]
    return Found([_found(match, encoding) for match in matches], bool(snapshot.pending), notes)


def suggest(snapshot: Snapshot, document: Document, line: int, index: int, encoding: str) -> list[FoundComponent]:
    """For a cursor on a declared name or on a TODO comment, components that do the same job."""
    stock, text = snapshot.stock, line_of(document.text.split("\n"), line)
    folder = snapshot.folder_of(document.file)
    if not (folder or snapshot).settings.hover or not stock.index.count:
        return []
    caller = _caller(snapshot, document)
    if (wish := suggestions.todo_at(text, index)) is not None:
        return [_found(match, encoding) for match in suggestions.for_todo(stock, wish, caller, snapshot.encoder)]
    for given in extract_named_on(caller.path, document.text, line):
        if 0 <= index - len(given.component.lead) <= len(given.component.simple_name):
            matches = suggestions.for_declaration(stock, given, caller.inheriting(given), snapshot.encoder)
            return [_found(match, encoding) for match in matches]
    return []


def location_uri(root: Path, path: str) -> str:
    """Of a catalog's locations, only web addresses stay links; anything else is taken for a path."""
    return quote(path, safe="/:?#&=%@+,;~", errors="replace") if _WEB_LINK.match(path) else (root / path).as_uri()


def _files(count: int, where: str) -> str:
    return f"{count:,} file{'s' * (count > 1)} {where}" if count else ""


def _scored(snapshot: Snapshot, query: str, given: Extract | None, allowed: Mask) -> tuple[Ints, Floats]:
    stock, encoder = snapshot.stock, snapshot.encoder
    if given is None:
        return search(stock, query, allowed, encoder) if query else most_used(stock, allowed)
    allowed = allowed & others(stock, given.component)
    if not query:
        alike = resemblance(stock, given, allowed, encoder)
        return alike.rows, alike.scores
    rows, scores = search(stock, query, allowed, encoder)
    by_words = np.zeros(len(allowed))
    by_words[rows] = np.maximum(scores, 1e-6)
    alike = resemblance(stock, given, by_words > 0, encoder)
    return alike.rows, alike.scores + by_words[alike.rows]


def _declared_at(document: Document, line: int, path: str) -> Extract:
    named = extract_named_on(path, document.text, line)
    if (extract := named[-1] if named else component_at(extract_components(path, document.text), line)) is None:
        raise InputError(f"no method or type is declared at {document.file}:{line + 1}")
    return extract


def _caller(snapshot: Snapshot, document: Document) -> Caller:
    root = folder.root if (folder := snapshot.folder_of(document.file)) else document.file.parent
    return Caller(root, document.file.relative_to(root).as_posix(), package_of(document.text))


def _found(match: Match, encoding: str) -> FoundComponent:
    component, shelf, facets = match.component, match.shelf, match.facets
    if shelf.is_library:
        uri = Library(shelf.location).on_disk(component.path, cache_for(shelf.location) / "sources").as_uri()
    else:
        uri = location_uri(shelf.location, component.path)
    is_java = bool(component.returns)
    start = width(component.lead, encoding)
    end = start + width(component.simple_name, encoding) * is_java
    owner = component.name if component.kind is Kind.TYPE else component.name.rpartition(".")[0]
    return FoundComponent(
        name=component.name,
        kind=component.kind.name.lower() if is_java else CATALOG,
        signature=component.signature,
        summary=component.summary,
        uri=uri,
        range=Range(Position(component.line, start), Position(component.line, end)),
        origin=shelf.origin,
        score=round(match.score, 4),
        facets={name: facets.get(name, UNKNOWN) for name in SEARCHABLE},
        estimated=sorted((ESTIMATED & facets.keys()) - set(component.declared)),
        deprecated=component.is_deprecated,
        uses=match.uses,
        library_uses=match.library_uses,
        call=Call(owner, component.class_name, component.is_static, list(component.parameter_names))
        if is_java
        else None,
    )
