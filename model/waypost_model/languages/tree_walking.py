"""Finding declarations in a tree-sitter tree, for a language that describes its grammar in a table."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from tree_sitter import Node

from waypost_model.languages.declarations import Declaration, Kind, Visibility, text_of
from waypost_model.languages.jvm import without_comments

_DEEPEST_NESTING = 50
_LONGEST_HEADER = 400
_SCOPED = re.compile(r"private\[(?!this).*")
_VISIBILITIES = {"private": Visibility.PRIVATE, "internal": Visibility.PACKAGE, "protected": Visibility.PROTECTED}


@dataclass(frozen=True)
class DeclarationSyntax:
    kinds: Mapping[str, Kind]
    """The kind of declaration that each type of node is."""
    containers: frozenset[str]
    """The types of node whose children may be declarations."""
    name_of: Callable[[Node], Node | None]
    supertypes_of: Callable[[Node], list[Node]]
    is_interface: Callable[[Node], bool]


def declared_in(
    syntax: DeclarationSyntax, parent: Node, owner: Declaration | None = None, depth: int = 0
) -> Iterator[Declaration]:
    """A constructor is named after its class, as in Java."""
    comment = None
    for node in parent.named_children if depth < _DEEPEST_NESTING else ():
        if node.type.endswith("comment"):
            comment = node if (node.text or b"").startswith(b"/**") else comment
            continue
        kind = syntax.kinds.get(node.type)
        if kind is not None and (name_node := syntax.name_of(node)) and not name_node.is_missing:
            name = text_of(name_node).strip("`")
            if owner and (kind is Kind.CONSTRUCTOR or name == "this"):
                kind, name = Kind.CONSTRUCTOR, owner.name
            found = Declaration(kind, name, owner, node, name_node, comment)
            text = node.text or b""
            found.trailing_lines = text.count(b"\n", len(text.rstrip()))
            if kind is Kind.TYPE:
                found.supertypes = tuple(map(_simple_name, syntax.supertypes_of(node)))
                found.is_interface = syntax.is_interface(node)
            yield found
            if kind in (Kind.TYPE, Kind.FIELD):
                bodies = (child for child in node.named_children if child.type in syntax.containers)
                yield from (each for body in bodies for each in declared_in(syntax, body, found, depth + 1))
        elif node.type in syntax.containers or kind is Kind.TYPE:
            yield from declared_in(syntax, node, owner, depth + 1)
        comment = None


def children_of_type(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types]


def modifiers_of(declaration: Node) -> set[str]:
    """An annotation is `@` and its simple name. Scala's `private[scope]` is what Kotlin calls `internal`."""
    listed = [each for holder in children_of_type(declaration, "modifiers") for each in holder.children]
    texts = (text_of(each) for each in [*listed, *children_of_type(declaration, "annotation")])
    return {
        "@" + text[1:].partition("(")[0].rpartition(".")[2] if text.startswith("@") else _SCOPED.sub("internal", text)
        for text in texts
    }


def visibility_in(modifiers: set[str]) -> Visibility:
    return min((level for word, level in _VISIBILITIES.items() if word in modifiers), default=Visibility.PUBLIC)


def header_of(declaration: Node, *body_types: str) -> str:
    """Return a declaration on one line, without its modifiers and its body."""
    start = next((c for c in declaration.children if c.type not in ("modifiers", "annotation")), declaration).start_byte
    end = next((body.start_byte for body in children_of_type(declaration, *body_types)), declaration.end_byte)
    text = (declaration.text or b"")[start - declaration.start_byte : end - declaration.start_byte]
    line = " ".join(without_comments(text.decode(errors="replace")).split())
    return line.replace("( ", "(").replace(", )", ")").replace(" )", ")").rstrip(" :")[:_LONGEST_HEADER]


def _simple_name(supertype: Node) -> str:
    name = text_of(supertype)
    for start_of_rest in "<[( ":
        name = name.partition(start_of_rest)[0]
    return name.rpartition(".")[2]
