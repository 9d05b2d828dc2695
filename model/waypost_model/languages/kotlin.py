"""Kotlin."""

import re
from functools import cache

import tree_sitter
from tree_sitter import Node, Parser

from waypost_model.languages.declarations import Kind, Outline, text_of
from waypost_model.languages.jvm import TEST_OR_SPEC_NAME, enclosing_method
from waypost_model.languages.language import Language
from waypost_model.languages.tree_walking import DeclarationSyntax, children_of_type, declared_in

_END_OF_ONE_LINE_BODY = re.compile(rb"(?<=[^\s{;]) \}")
_SYNTHETIC_METHODS = ("invoke", "invokeSuspend", "create", "emit", "collect")


def _parse(text: str) -> Outline:
    source = text.encode(errors="replace")
    root = Parser(_grammar()).parse(source).root_node
    if root.has_error:  # the grammar wants a member to end before its class does, as in `class A { fun f() = 1; }`
        retried = Parser(_grammar()).parse(_END_OF_ONE_LINE_BODY.sub(b";}", source)).root_node
        root = root if retried.has_error else retried
    headers = children_of_type(root, "package_header")
    package = text_of(headers[0].named_child(0)).replace("`", "") if headers else ""
    return Outline(package, list(declared_in(_SYNTAX, root)))


def _name_of(node: Node) -> Node | None:
    if node.type in ("secondary_constructor", "anonymous_initializer"):
        return next(iter(children_of_type(node, "constructor", "init")), None)
    holder = next(iter(children_of_type(node, "variable_declaration")), node)
    return holder.child_by_field_name("name") or next(iter(children_of_type(holder, "identifier")), None)


def _method_in_frame(class_name: str, method: str) -> str:
    """`load$lambda$0`, `load$default`, `load-a1b2c3` and `Store$load$1.invokeSuspend` are all in `load`."""
    if method in _SYNTHETIC_METHODS and (enclosing := enclosing_method(class_name)):
        return enclosing
    if method.startswith(("<init>", "_init_")):
        return class_name.rpartition("$")[2]
    return re.split(r"[$-]", method.removeprefix("access$"))[0] or method


@cache
def _grammar() -> tree_sitter.Language:
    import tree_sitter_kotlin

    return tree_sitter.Language(tree_sitter_kotlin.language())


_SYNTAX = DeclarationSyntax(
    kinds={
        "class_declaration": Kind.TYPE,
        "object_declaration": Kind.TYPE,
        "companion_object": Kind.TYPE,
        "function_declaration": Kind.METHOD,
        "secondary_constructor": Kind.CONSTRUCTOR,
        "anonymous_initializer": Kind.CONSTRUCTOR,
        "property_declaration": Kind.FIELD,
        "class_parameter": Kind.FIELD,
        "enum_entry": Kind.FIELD,
    },
    containers=frozenset({"class_body", "enum_class_body", "primary_constructor", "class_parameters", "ERROR"}),
    name_of=_name_of,
    supertypes_of=lambda node: [
        each for c in children_of_type(node, "delegation_specifiers") for each in c.named_children
    ],
    is_interface=lambda node: bool(children_of_type(node, "interface")),
)

KOTLIN = Language("Kotlin", (".kt",), _parse, TEST_OR_SPEC_NAME, _method_in_frame)
