"""The modifiers, parameters and signature of a Java declaration."""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from waypost_model.languages.declarations import Declaration, Details, Kind, Visibility, text_of

_ANNOTATIONS = frozenset({"annotation", "marker_annotation"})
_NOT_OF_A_TYPE = _ANNOTATIONS | {"modifiers", "line_comment", "block_comment"}
_INTERFACES = ("interface_declaration", "annotation_type_declaration")


def details_of(found: Declaration) -> Details:
    node, is_type = found.node, found.kind is Kind.TYPE
    modifiers, (types, names) = _modifiers(node), _parameters(node.child_by_field_name("parameters"))
    returns = _written(node.child_by_field_name("type")) if found.kind is Kind.METHOD else found.name
    generics = _written(node.child_by_field_name("type_parameters"))
    owner = found.owner.node.type if found.owner else ""
    listed = f"({', '.join(map(' '.join, zip(types, names, strict=True)))})"
    is_static = "static" in modifiers
    if is_type:
        signature = f"{text_of(found.name_node.prev_sibling)} {found.name}{generics}{listed if names else ''}"
    else:
        words = ("static" * is_static, generics, returns * (found.kind is Kind.METHOD), found.name + listed)
        signature = " ".join(filter(None, words))
    is_inner = node.type == "class_declaration" and bool(owner) and not (is_static or owner in _INTERFACES)
    return Details(
        signature,
        _visibility(found, modifiers, owner),
        is_static,
        "@Deprecated" in modifiers,
        "@Override" in modifiers,
        returns,
        types,
        names,
        None if is_type else node.child_by_field_name("body"),
        node.type in ("class_declaration", "record_declaration") and not (is_inner or "abstract" in modifiers),
    )


def _modifiers(node: Node) -> frozenset[str]:
    first = node.child(0)
    if first is None or first.type != "modifiers":
        return frozenset()
    if (plain := _plain_modifiers(first.text)) is not None:
        return plain
    return frozenset(
        "@" + text_of(child.child_by_field_name("name")).rpartition(".")[2]
        if child.type in _ANNOTATIONS
        else child.type
        for child in first.children
    )


@lru_cache(maxsize=1000)
def _plain_modifiers(text: bytes) -> frozenset[str] | None:
    """Without arguments, comments or qualified names, the text is just its words, which saves a walk of the tree."""
    return None if set(text) & set(b"(/.") else frozenset(text.decode(errors="replace").split())


def _visibility(found: Declaration, modifiers: frozenset[str], owner: str) -> Visibility:
    if "public" in modifiers:
        return Visibility.PUBLIC
    if "private" in modifiers or (owner == "enum_declaration" and found.kind is Kind.CONSTRUCTOR):
        return Visibility.PRIVATE
    if "protected" in modifiers:
        return Visibility.PROTECTED
    return Visibility.PUBLIC if owner in _INTERFACES else Visibility.PACKAGE


def _parameters(holder: Node | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the types and the names."""
    pairs = []
    for parameter in holder.named_children if holder else ():
        if parameter.type in ("formal_parameter", "spread_parameter"):
            type_name, _, name = _written(parameter).removeprefix("final ").replace("...", "... ").rpartition(" ")
            name, bracket, rest = name.partition("[")
            pairs.append((type_name.strip().replace(" ...", "...") + bracket + rest, name))
    return tuple(pair[0] for pair in pairs), tuple(pair[1] for pair in pairs)


def _written(node: Node | None) -> str:
    """Return a node's text on one line, without annotations and comments."""
    if node is None:
        return ""
    text = node.text or b""
    if b"@" in text or b"/" in text:
        edges = [node.start_byte, *(edge for each in _noise_in(node) for edge in each.byte_range), node.end_byte]
        spans = zip(edges[::2], edges[1::2], strict=True)
        text = b" ".join(text[start - edges[0] : end - edges[0]] for start, end in spans)
        text = b" ".join(text.split()).replace(b"< ", b"<").replace(b" [", b"[").replace(b". ", b".")
    return " ".join(text.decode(errors="replace").split())


def _noise_in(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        if (current := waiting.pop()).type in _NOT_OF_A_TYPE:
            yield current
        else:
            waiting += reversed(current.children)
