"""A component as requests report it."""

import msgspec

from waypost_model.components.component import Component
from waypost_model.components.extract.libraries import Library
from waypost_model.components.facets import ESTIMATED, SEARCHABLE, UNKNOWN
from waypost_model.components.index.component_source import Origin
from waypost_model.components.search.results import Result
from waypost_model.languages.declarations import Kind
from waypost_server.service.positions import Position, Range, width
from waypost_server.service.uris import location_uri
from waypost_server.workspace.caches import READ_ONLY_COPIES, cache_for


class Call(msgspec.Struct, rename="camel"):
    """What is needed to write a call."""

    import_name: str
    class_name: str
    is_static: bool
    parameters: list[str]
    package: str = ""
    member: str = ""
    """The name of the method. It is empty for a type or a constructor."""


class Overload(msgspec.Struct):
    signature: str
    range: Range
    call: Call | None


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
    overloads: list[Overload]
    package: str

    @property
    def short_name(self) -> str:
        """A type keeps its package, which is all that tells namesakes apart."""
        is_member = self.kind in ("method", "constructor") and self.name.startswith(self.package)
        return ".".join(self.name.split(".")[-2:]) if is_member else self.name

    @property
    def provenance(self) -> str:
        """Where it is from, and how often it is used."""
        places = [_files(self.uses, "here"), _files(self.library_uses, "of public projects")]
        used = " and ".join(filter(None, places))
        return ", ".join(filter(None, [self.origin, "deprecated" * self.deprecated, used and f"used in {used}"]))


def found_component(result: Result, encoding: str) -> FoundComponent:
    component, source, facets = result.component, result.source, result.facets
    if source.origin is Origin.LIBRARY:
        uri = Library(source.location).on_disk(component.path, cache_for(source.location) / READ_ONLY_COPIES).as_uri()
    else:
        uri = location_uri(source.location, component.path)
    overloads = (each for each in result.overloads if each.path == component.path)
    return FoundComponent(
        name=component.name,
        kind=component.kind.name.lower() if component.returns else Origin.CATALOG.value,
        signature=component.signature,
        summary=component.summary,
        uri=uri,
        range=name_range(component, encoding),
        origin=source.label,
        score=round(result.score, 4),
        facets={name: facets.get(name, UNKNOWN) for name in SEARCHABLE},
        estimated=sorted((ESTIMATED & facets.keys()) - set(component.declared)),
        deprecated=component.is_deprecated,
        uses=result.uses,
        library_uses=result.public_uses,
        call=_call(component),
        package=component.package,
        overloads=[Overload(each.signature, name_range(each, encoding), _call(each)) for each in overloads],
    )


def name_range(component: Component, encoding: str) -> Range:
    start, name = width(component.lead, encoding), _as_in_code(component).simple_name
    end = start + width(name, encoding) * bool(component.returns)
    return Range(Position(component.line, start), Position(component.line, end))


def _call(component: Component) -> Call | None:
    """There is none for what is not code, or for a constructor that only a subclass or an outer instance can call."""
    code = _as_in_code(component)
    member, parameters = code.simple_name * (code.kind is Kind.METHOD), list(code.parameter_names)
    call = Call(
        code.class_qualified_name,
        code.class_name,
        code.is_static,
        parameters,
        code.package,
        member,
    )
    return call if code.returns and (code.kind is not Kind.CONSTRUCTOR or code.is_instantiable) else None


def _as_in_code(component: Component) -> Component:
    return msgspec.structs.replace(component, name=component.code_name or component.name)


def _files(count: int, where: str) -> str:
    return f"{count:,} file{'s' * (count > 1)} {where}" if count else ""
