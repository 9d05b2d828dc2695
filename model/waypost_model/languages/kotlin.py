"""Kotlin."""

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

_END_OF_ONE_LINE_BODY = re.compile(rb"(?<=[^\s{;]) \}")
_PARAMETER_LISTS = ("function_value_parameters", "class_parameters")
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_NEVER_CREATED = frozenset({"abstract", "sealed", "enum", "annotation", "inner"})
_SYNTHETIC_METHODS = ("invoke", "invokeSuspend", "create", "emit", "collect")


def _parse(text: str) -> Outline:
    source = text.encode(errors="replace")
    root = Parser(_grammar()).parse(source).root_node
    if root.has_error:  # the grammar wants a member to end before its class does, as in `class A { fun f() = 1; }`
        retried = Parser(_grammar()).parse(_END_OF_ONE_LINE_BODY.sub(b";}", source)).root_node
        root = root if retried.has_error else retried
    headers = children_of_type(root, "package_header")
    package = text_of(headers[0].named_child(0)).replace("`", "") if headers else ""
    return Outline(package, list(declared_in(_SYNTAX, root)), root)


def _name_of(node: Node) -> Node | None:
    if node.type in ("secondary_constructor", "anonymous_initializer"):
        return next(iter(children_of_type(node, "constructor", "init")), None)
    holder = next(iter(children_of_type(node, "variable_declaration")), node)
    return holder.child_by_field_name("name") or next(iter(children_of_type(holder, "identifier")), None)


def _details_of(found: Declaration) -> Details:
    """The receiver of an extension counts as its first parameter, as it does for a caller in Java."""
    node, modifiers = found.node, modifiers_of(found.node)
    holders = children_of_type(next(iter(children_of_type(node, "primary_constructor")), node), *_PARAMETER_LISTS)
    listed = [each for holder in holders for each in children_of_type(holder, "parameter", "class_parameter")]
    parameters = [(_parameter_type(each), text_of(children_of_type(each, "identifier")[0])) for each in listed]
    types = {each.start_byte < found.name_node.start_byte: _java_type(each) for each in children_of_type(node, *_TYPES)}
    body = next(iter(children_of_type(node, "function_body", "block")), None)
    is_inferred = body is not None and text_of(body).startswith("=")
    returns = types.get(False, "Object" if is_inferred else "void") if found.kind is Kind.METHOD else found.name
    if True in types:
        parameters.insert(0, (types[True], "receiver"))
    is_in_object = found.owner is None or found.owner.node.type == "object_declaration" or _is_in_companion(node)
    return Details(
        header_of(node, "function_body", "block", "class_body", "enum_class_body", "constructor_delegation_call"),
        visibility_in(modifiers),
        found.kind is Kind.METHOD and is_in_object,
        "@Deprecated" in modifiers,
        "override" in modifiers,
        returns,
        tuple(type_name for type_name, _ in parameters),
        tuple(name for _, name in parameters),
        body,
        node.type == "class_declaration" and not (found.is_interface or modifiers & _NEVER_CREATED),
    )


def _parameter_type(parameter: Node) -> str:
    before = parameter.prev_named_sibling
    is_vararg = "vararg" in modifiers_of(parameter) or (before is not None and text_of(before).endswith("vararg"))
    return "".join(map(_java_type, children_of_type(parameter, *_TYPES)[:1])) + "..." * is_vararg


def _java_type(node: Node) -> str:
    return "Function" if node.type == "function_type" else as_java_type(text_of(node).rstrip("?"))


def _is_in_companion(member: Node) -> bool:
    return bool(member.parent and member.parent.parent and member.parent.parent.type == "companion_object")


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

KOTLIN = Language("Kotlin", (".kt",), _parse, TEST_OR_SPEC_NAME, _method_in_frame, _details_of, creation="")
