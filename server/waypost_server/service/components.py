"""The requests that ask whether something that does a job exists already: the search, and the hover."""

import msgspec

from waypost_model.components.component import ParsedComponent
from waypost_model.components.duplicates import suggestions
from waypost_model.components.extract.libraries import Library
from waypost_model.components.extract.sources import component_at, extract_components, extract_named_on
from waypost_model.components.facets import ESTIMATED, SEARCHABLE, UNKNOWN
from waypost_model.components.index.component_index import Caller
from waypost_model.components.index.component_source import Origin
from waypost_model.components.search.pipeline import ComponentQuery, find
from waypost_model.components.search.results import Result
from waypost_model.confinement import relative_inside
from waypost_model.errors import InputError
from waypost_model.languages import has_components
from waypost_model.languages.declarations import Kind
from waypost_model.languages.jvm import package_of
from waypost_server.service.limits import LONGEST_QUERY
from waypost_server.service.localization import PARTIAL
from waypost_server.service.params import DocumentPosition, GivenFacets, Limited, NoParams, facets_in
from waypost_server.service.positions import Position, Range, index_of, line_of, width
from waypost_server.service.session import Document, Session
from waypost_server.service.uris import location_uri
from waypost_server.workspace.caches import cache_for


class FindComponents(Limited):
    query: str | None = None
    like: DocumentPosition | None = None
    facets: GivenFacets = None
    caller: str | None = None
    """The URI of the file that would make the call."""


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


def find_components(session: Session, params: FindComponents) -> Found:
    text, facets = (params.query or "").strip(), facets_in(params.facets)
    if len(text) > LONGEST_QUERY:
        raise InputError(f"the query is longer than the limit of {LONGEST_QUERY:,} characters")
    if not (text or params.like or facets):
        raise InputError("say what to find: words, a signature, a method to be like, or a facet")
    uri = params.like.uri if params.like else params.caller
    document = session.document(uri) if uri else None
    caller = _caller(session, document) if document else None
    example = _declared_at(document, params.like.position.line, caller) if params.like and document and caller else None

    snapshot = session.snapshot()
    results = find(snapshot.components, ComponentQuery(text, example, facets, caller), params.most)
    notes = [*[PARTIAL] * (not snapshot.is_ready), *snapshot.notes]
    return Found([_found(result, session.encoding) for result in results], not snapshot.is_ready, notes)


def suggest(session: Session, params: DocumentPosition) -> list[FoundComponent]:
    """For a cursor on a declared name or on a TODO comment, list the components that do the same job."""
    snapshot, document, line = session.snapshot(), session.document(params.uri), params.position.line
    corpus, settings = snapshot.components, (snapshot.folder_of(document.file) or snapshot).settings
    if not (settings.hover and has_components(document.file.name) and corpus.index.rows.count):
        return []
    text, caller = line_of(document.text.split("\n"), line), _caller(session, document)
    column = index_of(params.position.character, text, session.encoding)
    if (todo := suggestions.todo_at(text, column)) is not None:
        return [_found(result, session.encoding) for result in suggestions.for_todo(corpus, todo, caller)]
    for given in extract_named_on(caller.path, document.text, line):
        if 0 <= column - len(given.component.lead) <= len(given.component.simple_name):
            return [_found(result, session.encoding) for result in suggestions.for_declaration(corpus, given, caller)]
    return []


def facet_values(session: Session, params: NoParams) -> dict[str, tuple[str, ...]]:
    return SEARCHABLE


def _files(count: int, where: str) -> str:
    return f"{count:,} file{'s' * (count > 1)} {where}" if count else ""


def _declared_at(document: Document, line: int, caller: Caller) -> ParsedComponent:
    named = extract_named_on(caller.path, document.text, line)
    if (parsed := named[-1] if named else component_at(extract_components(caller.path, document.text), line)) is None:
        raise InputError(f"no method or type is declared at {document.file}:{line + 1}")
    return parsed


def _caller(session: Session, document: Document) -> Caller:
    paths = {root: path for root in session.roots if (path := relative_inside(root, document.file))}
    root = min(paths, key=lambda root: len(paths[root]), default=document.file.parent)
    return Caller(root, paths.get(root, document.file.name), package_of(document.text))


def _found(result: Result, encoding: str) -> FoundComponent:
    component, source, facets = result.component, result.source, result.facets
    if source.origin is Origin.LIBRARY:
        uri = Library(source.location).on_disk(component.path, cache_for(source.location) / "sources").as_uri()
    else:
        uri = location_uri(source.location, component.path)
    is_declaration = bool(component.returns)
    start = width(component.lead, encoding)
    end = start + width(component.simple_name, encoding) * is_declaration
    owner = component.name if component.kind is Kind.TYPE else component.name.rpartition(".")[0]
    return FoundComponent(
        name=component.name,
        kind=component.kind.name.lower() if is_declaration else Origin.CATALOG.value,
        signature=component.signature,
        summary=component.summary,
        uri=uri,
        range=Range(Position(component.line, start), Position(component.line, end)),
        origin=source.label,
        score=round(result.score, 4),
        facets={name: facets.get(name, UNKNOWN) for name in SEARCHABLE},
        estimated=sorted((ESTIMATED & facets.keys()) - set(component.declared)),
        deprecated=component.is_deprecated,
        uses=result.uses,
        library_uses=result.library_uses,
        call=Call(owner, component.class_name, component.is_static, list(component.parameter_names))
        if is_declaration
        else None,
    )
