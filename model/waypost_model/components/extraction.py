"""The components that a Java file declares."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace
from tree_sitter import Node

from waypost_model.components.component import Component, Visibility
from waypost_model.components.deriving import FacetDeriver
from waypost_model.java.declarations import Declaration, Kind, parse_java, supertypes, text_of
from waypost_model.java.javadoc import Javadoc, read_javadoc

LONGEST_CODE = 6000

_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)
_MODIFIER = re.compile(r"@?[\w.]+")
_ANNOTATION = re.compile(r"@[\w.]+(?:\([^()]*\))?\s*|\bfinal\s+")
_UNQUALIFIED = re.compile(r"(?<![.\w])\w+")
_IMPLICITLY_PUBLIC = ("interface_declaration", "annotation_type_declaration")


@dataclass(frozen=True, slots=True)
class Extract:
    """A component, with the text that it is indexed by but that is not kept."""

    component: Component
    doc: str = ""
    code: str = ""
    uses_its_class: bool = False
    """Whether its code names a field or another method of its class. Known only from `extract_named_on`."""


def extract_components(path: str, text: str, least: Visibility = Visibility.PRIVATE) -> list[Extract]:
    return list(_Extractor(path, text).extracts(least, range(text.count("\n") + 1)))


def extract_named_on(path: str, text: str, line: int) -> list[Extract]:
    """Only the components whose names stand on one line, which is far quicker in a long file."""
    extractor = _Extractor(path, text)
    return [extractor.with_uses(found) for found in extractor.extracts(Visibility.PRIVATE, range(line, line + 1))]


def package_of(text: str) -> str:
    clause = _PACKAGE.search(text)
    return clause[1] if clause else ""


def component_at(extracts: list[Extract], line: int) -> Extract | None:
    """The innermost component whose Javadoc or code holds a line."""
    around = [e for e in extracts if e.component.first_line <= line <= e.component.last_line]
    return around[-1] if around else None


class _Extractor:
    def __init__(self, path: str, text: str) -> None:
        self._path, self._lines = path, text.split("\n")
        self._java = parse_java(text)
        self._deriver = FacetDeriver(path, text, self._java.package)
        self._types: dict[int, tuple[Visibility, bool, tuple[str, ...]]] = {}

    def extracts(self, least: Visibility, lines: range) -> Iterator[Extract]:
        declarations = [found for found in self._java.declarations if found.kind is not Kind.FIELD]
        names = {found.name for found in declarations if found.name_line in lines}
        declarations = [found for found in declarations if found.kind is Kind.TYPE or found.name in names]
        parameters = [_parameters(found.node) for found in declarations]
        overloads = Counter((d.symbol, len(p)) for d, p in zip(declarations, parameters, strict=True))
        for found, pairs in zip(declarations, parameters, strict=True):
            modifiers = _modifiers(found.node)
            limit, deprecated, parents = self._types.get(id(found.owner), (Visibility.PUBLIC, False, ()))
            visibility = min(limit, _visibility(found, modifiers))
            doc = read_javadoc(self._comment_of(found)) if visibility >= least else Javadoc()
            deprecated = deprecated or doc.deprecated or "@Deprecated" in modifiers
            if found.kind is Kind.TYPE:
                parents = tuple(supertypes(found))
                self._types[id(found)] = visibility, deprecated, parents
            if visibility < least or found.name_line not in lines:
                continue
            returns = _tidy(found.node.child_by_field_name("type")) if found.kind is Kind.METHOD else found.name
            line, column = found.name_node.start_point
            component = Component(
                name=f"{self._java.package}.{found.symbol}".lstrip("."),
                kind=found.kind,
                signature=_signature(found, modifiers, returns, pairs),
                summary=doc.summary,
                package=self._java.package,
                path=self._path,
                line=line,
                lead=self._lines[line].encode(errors="replace")[:column].decode(errors="replace")[:1000],
                first_line=found.first_line,
                last_line=found.last_line,
                visibility=visibility,
                is_static="static" in modifiers,
                is_deprecated=deprecated,
                overrides="@Override" in modifiers,
                returns=returns,
                parameter_types=tuple(type_name for type_name, _ in pairs),
                parameter_names=tuple(name for _, name in pairs),
                supertypes=parents,
            )
            code = "" if found.kind is Kind.TYPE else text_of(found.node.child_by_field_name("body"))
            facets = self._deriver.facets(component, doc, code, overloads[found.symbol, len(pairs)])
            yield Extract(replace(component, facets=facets), f"{doc.description} {doc.returns}", code[:LONGEST_CODE])

    def with_uses(self, extract: Extract) -> Extract:
        component = extract.component
        members = {found.name for found in self._java.declarations if found.kind in (Kind.FIELD, Kind.METHOD)}
        members -= {component.simple_name, *component.parameter_names}
        uses = not {"this", "super", *members}.isdisjoint(_UNQUALIFIED.findall(extract.code))
        return Extract(component, extract.doc, extract.code, uses)

    def _comment_of(self, found: Declaration) -> str:
        """Its Javadoc, in the classic form or as Java 23's `///` lines."""
        if found.javadoc:
            return text_of(found.javadoc)
        first = last = found.first_line
        while first and self._lines[first - 1].lstrip().startswith("///"):
            first -= 1
        return "\n".join(self._lines[first:last]).lstrip()


def _modifiers(node: Node) -> set[str]:
    first = node.child(0)
    return set(_MODIFIER.findall(text_of(first))) if first and first.type == "modifiers" else set()


def _visibility(found: Declaration, modifiers: set[str]) -> Visibility:
    for word in ("private", "protected", "public"):
        if word in modifiers:
            return Visibility[word.upper()]
    owner = found.owner.node.type if found.owner else ""
    if owner == "enum_declaration" and found.kind is Kind.CONSTRUCTOR:
        return Visibility.PRIVATE
    return Visibility.PUBLIC if owner in _IMPLICITLY_PUBLIC else Visibility.PACKAGE


def _parameters(node: Node) -> list[tuple[str, str]]:
    """The type and name of each parameter."""
    holder = node.child_by_field_name("parameters")
    pairs = []
    for parameter in holder.named_children if holder else ():
        if parameter.type in ("formal_parameter", "spread_parameter"):
            type_name, _, name = _tidy(parameter).replace("...", "... ").rpartition(" ")
            name, bracket, rest = name.partition("[")
            pairs.append((type_name.strip().replace(" ...", "...") + bracket + rest, name))
    return pairs


def _signature(found: Declaration, modifiers: set[str], returns: str, pairs: list[tuple[str, str]]) -> str:
    generics = _tidy(found.node.child_by_field_name("type_parameters"))
    listed = f"({', '.join(f'{type_name} {name}' for type_name, name in pairs)})"
    if found.kind is Kind.TYPE:
        keyword = text_of(found.name_node.prev_sibling)
        return f"{keyword} {found.name}{generics}{listed if pairs else ''}"
    words = [
        "static" if "static" in modifiers else "",
        generics,
        returns if found.kind is Kind.METHOD else "",
    ]
    return " ".join(filter(None, [*words, found.name + listed]))


def _tidy(node: Node | None) -> str:
    return " ".join(_ANNOTATION.sub("", text_of(node)).split())
