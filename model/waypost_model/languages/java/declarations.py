"""The types and members that a Java file declares."""

from collections.abc import Iterator

from tree_sitter import Node

from waypost_model.languages.declarations import Declaration, Kind, Outline, text_of
from waypost_model.languages.java.syntax import parse_without_bodies

_KINDS = {
    "class_declaration": Kind.TYPE,
    "interface_declaration": Kind.TYPE,
    "enum_declaration": Kind.TYPE,
    "record_declaration": Kind.TYPE,
    "annotation_type_declaration": Kind.TYPE,
    "method_declaration": Kind.METHOD,
    "annotation_type_element_declaration": Kind.METHOD,
    "constructor_declaration": Kind.CONSTRUCTOR,
    "compact_constructor_declaration": Kind.CONSTRUCTOR,
    "field_declaration": Kind.FIELD,
    "constant_declaration": Kind.FIELD,
    "enum_constant": Kind.FIELD,
}
_TRANSPARENT = frozenset({"ERROR", "enum_body_declarations"})
_SUPERTYPE_CLAUSES = frozenset({"superclass", "super_interfaces", "extends_interfaces"})
_DEEPEST_NESTING = 50


def parse_java(text: str) -> Outline:
    root = parse_without_bodies(text.encode(errors="replace"))
    clause = next((child for child in root.named_children if child.type == "package_declaration"), None)
    names = [part for part in clause.named_children if "identifier" in part.type] if clause else []
    return Outline(text_of(names[0]) if names else "", list(_declared_in(root, None, 0)), root)


def _declared_in(body: Node, owner: Declaration | None, depth: int) -> Iterator[Declaration]:
    if depth > _DEEPEST_NESTING:
        return
    javadoc = None
    for node in body.named_children:
        node_type = node.type
        if node_type == "block_comment":
            javadoc = node if (node.text or b"").startswith(b"/**") else javadoc
            continue
        if node_type == "line_comment":
            continue
        if node_type in _TRANSPARENT:
            yield from _declared_in(node, owner, depth + 1)
        elif node_type == "identifier" and _is_type_keyword(node.prev_sibling):  # a class that is never closed
            yield (owner := Declaration(Kind.TYPE, text_of(node), owner, body, node, None, _supertypes(body)))
        elif (kind := _KINDS.get(node_type)) is not None and (name := _name_node(node)):
            declaration = Declaration(kind, text_of(name), owner, node, name, javadoc)
            if kind is Kind.TYPE:
                declaration.supertypes = _supertypes(node)
                declaration.is_interface = node_type == "interface_declaration"
            yield declaration
            if (kind is Kind.TYPE or node_type == "enum_constant") and (members := node.child_by_field_name("body")):
                yield from _declared_in(members, declaration, depth + 1)
        javadoc = None


def _supertypes(declaration: Node) -> tuple[str, ...]:
    types = []
    for clause in declaration.named_children:
        if clause.type in _SUPERTYPE_CLAUSES:
            for child in clause.named_children:
                types += child.named_children if child.type == "type_list" else [child]
    return tuple(text_of(node).partition("<")[0].rpartition(".")[2].strip() for node in types)


def _is_type_keyword(node: Node | None) -> bool:
    return node is not None and node.type in ("class", "interface", "enum")


def _name_node(node: Node) -> Node | None:
    name = (node.child_by_field_name("declarator") or node).child_by_field_name("name")
    return None if name is None or name.is_missing else name
