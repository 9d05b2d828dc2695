"""The components that a source file declares."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.extract.code_facets import FacetDeriver
from waypost_model.languages import language_of
from waypost_model.languages.declarations import Declaration, Details, Kind, Outline, Visibility, text_of
from waypost_model.languages.language import ComponentReader

LONGEST_CODE = 6000
_LONGEST_LEAD = 1000

_UNQUALIFIED = re.compile(r"(?<![.\w])\w+")


def extract_components(path: str, text: str, least: Visibility = Visibility.PRIVATE) -> list[ParsedComponent]:
    if not (language := language_of(path)) or not language.components:
        return []
    return list(
        _components(
            language.name, language.components, path, text, language.parse(text), least, range(text.count("\n") + 1)
        )
    )


def extract_named_on(path: str, text: str, line: int) -> list[ParsedComponent]:
    """Extract only the components whose names stand on one line, which is far quicker in a long file."""
    if not (language := language_of(path)) or not language.components:
        return []
    outline = language.parse(text)
    found = _components(
        language.name, language.components, path, text, outline, Visibility.PRIVATE, range(line, line + 1)
    )
    return [ParsedComponent(each.component, each.doc, each.code, _uses_its_class(each, outline)) for each in found]


def component_at(components: list[ParsedComponent], line: int) -> ParsedComponent | None:
    """Find the innermost component whose documentation or code holds a line."""
    around = [each for each in components if each.component.first_line <= line <= each.component.last_line]
    return around[-1] if around else None


def _components(
    language: str,
    reader: ComponentReader,
    path: str,
    text: str,
    outline: Outline,
    least: Visibility,
    wanted_lines: range,
) -> Iterator[ParsedComponent]:
    lines, deriver = text.split("\n"), FacetDeriver(language, reader, path, text, outline.package)
    described = _described(reader, outline, wanted_lines)
    overloads = Counter((found.symbol, len(details.parameter_types)) for found, details in described)
    types: dict[int, Component] = {}
    for found, details in described:
        owner = types.get(id(found.owner))
        visibility = min(details.visibility, owner.visibility if owner else Visibility.PUBLIC)
        if visibility < least and found.kind is not Kind.TYPE:
            continue
        doc, (line, column) = reader.documentation(found, lines), found.name_node.start_point
        component = Component(
            name=f"{outline.package}.{found.symbol}".lstrip("."),
            kind=found.kind,
            signature=details.signature,
            summary=doc.summary,
            package=outline.package,
            path=path,
            line=line,
            lead=lines[line][:_LONGEST_LEAD].encode(errors="replace")[:column].decode(errors="replace"),
            first_line=found.first_line,
            last_line=found.last_line,
            visibility=visibility,
            is_static=details.is_static,
            is_deprecated=details.is_deprecated or doc.deprecated or bool(owner and owner.is_deprecated),
            overrides=details.overrides,
            returns=details.returns,
            parameter_types=details.parameter_types,
            parameter_names=details.parameter_names,
            supertypes=owner.supertypes if owner and found.kind is not Kind.TYPE else found.supertypes,
        )
        if found.kind is Kind.TYPE:
            types[id(found)] = component
        if visibility >= least and line in wanted_lines:
            code = text_of(details.body)
            facets = deriver.facets(component, doc, code, overloads[found.symbol, len(details.parameter_types)])
            doc_text = f"{doc.description} {doc.returns}"
            yield ParsedComponent(replace(component, facets=facets), doc_text, code[:LONGEST_CODE])


def _described(reader: ComponentReader, outline: Outline, lines: range) -> list[tuple[Declaration, Details]]:
    """Describe the declarations that are named on these lines, their overloads, and all types."""
    declarations = [d for d in outline.declarations if d.kind is not Kind.FIELD and not _is_in_constant(d)]
    names = {found.name for found in declarations if found.name_line in lines}
    return [(d, reader.details(d)) for d in declarations if d.kind is Kind.TYPE or d.name in names]


def _is_in_constant(found: Declaration) -> bool:
    """What the body of an enum constant declares cannot be called by its own name."""
    return found.owner is not None and (found.owner.kind is Kind.FIELD or _is_in_constant(found.owner))


def _uses_its_class(parsed: ParsedComponent, outline: Outline) -> bool:
    members = {found.name for found in outline.declarations if found.kind in (Kind.FIELD, Kind.METHOD)}
    members -= {parsed.component.simple_name, *parsed.component.parameter_names}
    return not {"this", "super", *members}.isdisjoint(_UNQUALIFIED.findall(parsed.code))
