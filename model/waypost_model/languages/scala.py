"""Scala 2 and 3."""

import re
from functools import cache

import tree_sitter
from tree_sitter import Node, Parser

from waypost_model.languages.declarations import Declaration, Details, Kind, Outline, text_of
from waypost_model.languages.jvm import TEST_OR_SPEC_NAME, as_java_type, enclosing_method
from waypost_model.languages.language import Language
from waypost_model.languages.tree_walking import (
    DeclarationSyntax,
    children_of_type,
    declared_in,
    header_of,
    modifiers_of,
    visibility_in,
)

_SYNTHETIC_PARTS = frozenset({"", "anonfun", "adapted", "lzycompute", "default", "extension"})


def _parse(text: str) -> Outline:
    root = Parser(_grammar()).parse(text.encode(errors="replace")).root_node
    package = ".".join(
        text_of(clause.child_by_field_name("name")) for clause in children_of_type(root, "package_clause")
    )
    return Outline(package, list(declared_in(_SYNTAX, root)), root)


def _name_of(node: Node) -> Node | None:
    name = node.child_by_field_name("name") or node.child_by_field_name("pattern")
    return name if name and name.type.endswith("identifier") else None


def _supertypes_of(node: Node) -> list[Node]:
    clause = node.child_by_field_name("extend")
    return [each for each in clause.children_by_field_name("type") if each.is_named] if clause else []


def _details_of(found: Declaration) -> Details:
    """Implicit parameters are left out, since a caller does not write them."""
    node, modifiers = found.node, modifiers_of(found.node)
    holders = children_of_type(node, "parameters", "class_parameters")
    written = (holder for holder in holders if not children_of_type(holder, "implicit", "using"))
    listed = [each for holder in written for each in children_of_type(holder, "parameter", "class_parameter")]
    is_method = found.kind is Kind.METHOD
    return Details(
        header_of(node, "=", "block", "template_body", "enum_body"),
        visibility_in(modifiers),
        is_method and (found.owner is None or found.owner.node.type in ("object_definition", "package_object")),
        "@deprecated" in modifiers,
        "override" in modifiers,
        _java_type(node.child_by_field_name("return_type")) if is_method else found.name,
        tuple(_java_type(each.child_by_field_name("type")) for each in listed),
        tuple(text_of(each.child_by_field_name("name")) for each in listed),
        None if found.kind is Kind.TYPE else node.child_by_field_name("body"),
        node.type == "class_definition" and "abstract" not in modifiers,
    )


def _java_type(node: Node | None) -> str:
    if node is not None and node.type == "function_type":
        return "Function"
    written = text_of(node).removeprefix("=>").replace("[", "<").replace("]", ">").replace("*", "...")
    return as_java_type(written or "Any")


def _method_in_frame(class_name: str, method: str) -> str:
    """`$anonfun$load$1`, `shop$Store$$load` and `Store$$anonfun$load$1.apply` are all in `load`."""
    if method.startswith("apply") and "$anonfun$" in class_name:
        return enclosing_method(class_name) or method
    if method in ("<init>", "$init$"):
        return class_name.rstrip("$").rpartition("$")[2]
    parts = re.sub(r"^\w[\w$]*?\$\$", "", method).split("$")
    return next((part for part in parts if part not in _SYNTHETIC_PARTS), method)


@cache
def _grammar() -> tree_sitter.Language:
    import tree_sitter_scala

    return tree_sitter.Language(tree_sitter_scala.language())


_SYNTAX = DeclarationSyntax(
    kinds={
        "class_definition": Kind.TYPE,
        "object_definition": Kind.TYPE,
        "trait_definition": Kind.TYPE,
        "enum_definition": Kind.TYPE,
        "package_object": Kind.TYPE,
        "given_definition": Kind.TYPE,
        "function_definition": Kind.METHOD,
        "function_declaration": Kind.METHOD,
        "val_definition": Kind.FIELD,
        "var_definition": Kind.FIELD,
        "val_declaration": Kind.FIELD,
        "class_parameter": Kind.FIELD,
        "simple_enum_case": Kind.FIELD,
    },
    containers=frozenset(
        {
            "template_body",
            "with_template_body",
            "enum_body",
            "enum_case_definitions",
            "class_parameters",
            "package_clause",
            "extension_definition",
            "ERROR",
        }
    ),
    name_of=_name_of,
    supertypes_of=_supertypes_of,
    is_interface=lambda node: node.type == "trait_definition",
)

SCALA = Language("Scala", (".scala",), _parse, TEST_OR_SPEC_NAME, _method_in_frame, _details_of)
