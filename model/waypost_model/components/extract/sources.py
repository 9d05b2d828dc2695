"""The components that a source file declares."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.extract.code_facets import FacetDeriver, platform_imports
from waypost_model.languages import language_of
from waypost_model.languages.calls import calls_in
from waypost_model.languages.declarations import Declaration, Kind, Outline, Visibility, text_of
from waypost_model.languages.doc_comments import documentation_of
from waypost_model.languages.language import Language

LONGEST_CODE = 6000
_LONGEST_LEAD = 1000
_UNQUALIFIED = re.compile(r"(?<![.\w])\w+")


def extract_components(path: str, text: str, least: Visibility = Visibility.PRIVATE) -> list[ParsedComponent]:
    language = language_of(path)
    if not (language and language.details):
        return []
    return [parsed for _, parsed in _components(language, path, text, language.parse(text), least)]


def extract_with_calls(path: str, text: str) -> list[ParsedComponent]:
    """Each component also gets what it calls, and the first gets all that its file uses."""
    language = language_of(path)
    if not (language and language.details):
        return []
    calls, extracted = calls_in(text), []
    for found, parsed in _components(language, path, text, language.parse(text), Visibility.PRIVATE):
        if parsed.code:
            parsed.calls = calls.within(found.node.start_byte, found.node.end_byte)
        extracted.append(parsed)
    if extracted:
        overloads = map("{}/{}".format, calls.names, calls.arities)
        extracted[0].file_uses = {*calls.types, *calls.names, *overloads}
    return extracted


def extract_named_on(path: str, text: str, *lines: int) -> list[ParsedComponent]:
    """Extract only the components whose names stand on some lines, which is far quicker in a long file."""
    language = language_of(path)
    if not (language and language.details):
        return []
    outline = language.parse(text)
    names = {found.name for found in outline.declarations if found.name_line in lines}
    members = {found.name for found in outline.declarations if found.kind in (Kind.FIELD, Kind.METHOD)}
    needed = Outline(outline.package, [d for d in outline.declarations if d.kind is Kind.TYPE or d.name in names])
    extracted = [
        each for d, each in _components(language, path, text, needed, Visibility.PRIVATE) if d.name_line in lines
    ]
    for parsed in extracted:
        others = {"this", "super", *members} - {parsed.component.simple_name, *parsed.component.parameter_names}
        parsed.own_members = others.intersection(_UNQUALIFIED.findall(parsed.code))
    return extracted


def component_at(components: list[ParsedComponent], line: int) -> ParsedComponent | None:
    """Find the innermost component whose documentation or code holds a line."""
    around = [each for each in components if each.component.first_line <= line <= each.component.last_line]
    return around[-1] if around else None


def _components(
    language: Language, path: str, text: str, outline: Outline, least: Visibility
) -> Iterator[tuple[Declaration, ParsedComponent]]:
    assert language.details
    lines, package = text.split("\n"), outline.package
    deriver = FacetDeriver(language.name, path, package, platform_imports(text), text)
    described = [(d, language.details(d)) for d in outline.declarations if d.kind is not Kind.FIELD]
    overloads = Counter([(id(found.owner), found.name, len(details.parameter_types)) for found, details in described])
    types: dict[int, Component] = {}
    for found, details in described:
        owner, is_type = types.get(id(found.owner)), found.kind is Kind.TYPE
        visibility = min(details.visibility, owner.visibility) if owner else details.visibility
        if visibility < least or (found.owner and not owner):  # such as what the body of an enum constant declares
            continue
        doc, (line, column) = documentation_of(found, lines), found.name_node.start_point
        component = Component(
            name=f"{owner.name if owner else package}.{found.name}".lstrip("."),
            kind=found.kind,
            signature=details.signature,
            summary=doc.summary,
            package=package,
            path=path,
            line=line,
            lead=lines[line][:_LONGEST_LEAD].encode(errors="replace")[:column].decode(errors="replace"),
            first_line=found.first_line,
            last_line=found.last_line,
            visibility=visibility,
            is_static=details.is_static,
            is_deprecated=details.is_deprecated or doc.deprecated or bool(owner and owner.is_deprecated),
            is_instantiable=owner.is_instantiable if owner and not is_type else details.is_instantiable,
            overrides=details.overrides,
            returns=details.returns,
            parameter_types=details.parameter_types,
            parameter_names=details.parameter_names,
            supertypes=owner.supertypes if owner and not is_type else found.supertypes,
        )
        if is_type:
            types[id(found)] = component
        code = text_of(details.body)
        facets = deriver.facets(
            component, doc, code, overloads[id(found.owner), found.name, len(details.parameter_types)]
        )
        described_as = f"{doc.description} {doc.returns}"
        yield found, ParsedComponent(replace(component, facets=facets), described_as, code[:LONGEST_CODE])
