"""The request that searches for components."""

import msgspec

from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.sources import component_at, extract_components, extract_named_on
from waypost_model.components.facets import SEARCHABLE
from waypost_model.components.index.component_index import Caller, Where
from waypost_model.components.search.pipeline import ComponentQuery, find
from waypost_model.confinement import relative_inside
from waypost_model.errors import InputError
from waypost_model.languages.jvm import package_of
from waypost_server.service.found_components import FoundComponent, found_component
from waypost_server.service.limits import LONGEST_QUERY
from waypost_server.service.params import DocumentPosition, GivenFacets, Limited, NoParams, facets_in
from waypost_server.service.session import Document, Session
from waypost_server.service.status import library_notes
from waypost_server.service.suspects import PARTIAL
from waypost_server.workspace.snapshot import Snapshot

NO_GOOD_MATCH = "There is no good match."


class FindComponents(Limited):
    query: str | None = None
    like: DocumentPosition | None = None
    facets: GivenFacets = None
    caller: str | None = None
    """The URI of the file that would make the call."""
    where: list[Where] | Where | None = msgspec.field(default=None, name="in")


class Found(msgspec.Struct):
    components: list[FoundComponent]
    hint: str | None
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
    caller = caller_of(session, document) if document else None
    example = _declared_at(document, params.like.position.line, caller) if params.like and document and caller else None

    snapshot, where = session.snapshot(), [params.where] if isinstance(params.where, Where) else params.where or ()
    results = find(snapshot.components, ComponentQuery(text, example, facets, caller, where), params.most)
    components = [found_component(result, session.encoding) for result in results]
    return Found(components, None if components else NO_GOOD_MATCH, not snapshot.is_ready, component_notes(snapshot))


def facet_values(session: Session, params: NoParams) -> dict[str, tuple[str, ...]]:
    return SEARCHABLE


def component_notes(snapshot: Snapshot) -> list[str]:
    return [*[PARTIAL] * (not snapshot.is_ready), *snapshot.notes, *library_notes(snapshot)]


def caller_of(session: Session, document: Document) -> Caller:
    paths = {root: path for root in session.roots if (path := relative_inside(root, document.file))}
    root = min(paths, key=lambda root: len(paths[root]), default=document.file.parent)
    return Caller(root, paths.get(root, document.file.name), package_of(document.text))


def _declared_at(document: Document, line: int, caller: Caller) -> ParsedComponent:
    named = extract_named_on(caller.path, document.text, line)
    if (parsed := named[-1] if named else component_at(extract_components(caller.path, document.text), line)) is None:
        raise InputError(f"no method or type is declared at {document.file}:{line + 1}")
    return parsed
