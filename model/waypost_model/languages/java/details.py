"""The modifiers, parameters and signature of a Java declaration."""

import re

from tree_sitter import Node

from waypost_model.languages.declarations import Declaration, Details, Kind, Visibility, text_of

_MODIFIER = re.compile(r"@?[\w.]+")
_ANNOTATION = re.compile(r"@[\w.]+(?:\([^()]*\))?\s*|\bfinal\s+")
_IMPLICITLY_PUBLIC = ("interface_declaration", "annotation_type_declaration")


def details_of(found: Declaration) -> Details:
    modifiers, parameters = _modifiers(found.node), _parameters(found.node)
    returns = _tidy(found.node.child_by_field_name("type")) if found.kind is Kind.METHOD else found.name
    return Details(
        signature=_signature(found, modifiers, returns, parameters),
        visibility=_visibility(found, modifiers),
        is_static="static" in modifiers,
        is_deprecated="@Deprecated" in modifiers,
        overrides="@Override" in modifiers,
        returns=returns,
        parameter_types=tuple(type_name for type_name, _ in parameters),
        parameter_names=tuple(name for _, name in parameters),
        body=None if found.kind is Kind.TYPE else found.node.child_by_field_name("body"),
    )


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
    """Return the type and the name of each parameter."""
    holder = node.child_by_field_name("parameters")
    pairs = []
    for parameter in holder.named_children if holder else ():
        if parameter.type in ("formal_parameter", "spread_parameter"):
            type_name, _, name = _tidy(parameter).replace("...", "... ").rpartition(" ")
            name, bracket, rest = name.partition("[")
            pairs.append((type_name.strip().replace(" ...", "...") + bracket + rest, name))
    return pairs


def _signature(found: Declaration, modifiers: set[str], returns: str, parameters: list[tuple[str, str]]) -> str:
    generics = _tidy(found.node.child_by_field_name("type_parameters"))
    listed = f"({', '.join(f'{type_name} {name}' for type_name, name in parameters)})"
    if found.kind is Kind.TYPE:
        keyword = text_of(found.name_node.prev_sibling)
        return f"{keyword} {found.name}{generics}{listed if parameters else ''}"
    words = ["static" if "static" in modifiers else "", generics, returns if found.kind is Kind.METHOD else ""]
    return " ".join(filter(None, [*words, found.name + listed]))


def _tidy(node: Node | None) -> str:
    return " ".join(_ANNOTATION.sub("", text_of(node)).split())
