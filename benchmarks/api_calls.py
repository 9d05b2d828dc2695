"""Which library methods a piece of Java calls, by their qualified names. The JDK's types are followed along chains."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from waypost_model.components.extract.archives import open_archive
from waypost_model.languages.class_files.reading import read_public_class
from waypost_model.languages.declarations import text_of
from waypost_model.languages.java.syntax import GRAMMAR
from waypost_model.languages.jvm import package_of, without_generics

_IMPORT = re.compile(r"^import\s+(static\s+)?([\w.]+)\.(\w+|\*)\s*;", re.MULTILINE)
_CLASS_IN_SIGNATURE = re.compile(rb"L([\w/$]+)(?:<.*?>)?;")
_RETURNED_CLASS = re.compile(rb"\)L([\w/$]+)")
_QUERY = Query(
    GRAMMAR,
    """
    [(method_invocation) (object_creation_expression) (method_reference)] @call
    [(formal_parameter) (local_variable_declaration) (field_declaration) (enhanced_for_statement) (resource)] @variable
    """,
)


class _JdkClass(NamedTuple):
    supertypes: list[str]
    returns: dict[str, str]
    """The class that each method or field gives, or an empty string."""


class CallResolver:
    def __init__(self, runtime: Path, text: str) -> None:
        """`runtime` is a JDK's lib/modules."""
        self._jdk, self._own = _jdk_classes(runtime), ".".join(package_of(text).split(".")[:3]) or "?"
        imports = _IMPORT.findall(text)
        self._classes = {name: f"{owner}.{name}" for static, owner, name in imports if not static}
        self._members = {name: owner for static, owner, name in imports if static}
        self._packages = ["java.lang", *(owner for static, owner, name in imports if name == "*" and not static)]
        self._variables: dict[str, str] = {}

    def calls(self, root: Node) -> list[tuple[int, str]]:
        """Return the offset and the name of each call of the JDK or of an imported library."""
        captures, found = QueryCursor(_QUERY).captures(root), []
        nodes = [(node.start_byte, kind, node) for kind, listed in captures.items() for node in listed]
        for offset, kind, node in sorted(nodes, key=lambda each: each[0]):
            if kind == "variable":
                name = (node.child_by_field_name("declarator") or node).child_by_field_name("name")
                self._variables[text_of(name)] = self._class(text_of(node.child_by_field_name("type")))
            elif (name_and_type := self._resolved(node, 0))[0] and not name_and_type[0].startswith(self._own):
                found.append((offset, name_and_type[0]))
        return found

    def _resolved(self, call: Node, depth: int) -> tuple[str, str]:
        """Return what is called, and the class of its result."""
        if call.type == "object_creation_expression":
            owner = self._class(text_of(call.child_by_field_name("type")))
            return owner and f"{owner}.{owner.rpartition('.')[2]}", owner
        receiver: Node | None
        if call.type == "method_reference":
            receiver, name = call.child(0), text_of(call.children[-1])
        else:
            receiver, name = call.child_by_field_name("object"), text_of(call.child_by_field_name("name"))
        return self._member(self._type_of(receiver, depth + 1) if receiver else self._members.get(name, ""), name)

    def _member(self, owner: str, name: str) -> tuple[str, str]:
        if owner not in self._jdk:
            return (f"{owner}.{name}" if owner and not owner.startswith("java.") else ""), ""
        waiting = [owner]
        for each in waiting:
            if (known := self._jdk.get(each)) and name in known.returns:
                return f"{each}.{name}", known.returns[name]
            waiting += [parent for parent in known.supertypes if parent not in waiting] if known else []
        return "", ""

    def _type_of(self, node: Node, depth: int) -> str:
        if depth > 20:
            return ""
        match node.type:
            case "identifier" | "type_identifier":
                return self._variables.get(text_of(node)) or self._class(text_of(node))
            case "string_literal":
                return "java.lang.String"
            case "class_literal":
                return "java.lang.Class"
            case "method_invocation" | "object_creation_expression":
                return self._resolved(node, depth)[1]
            case "field_access" if holder := node.child_by_field_name("object"):
                name = text_of(node.child_by_field_name("field"))
                if holder.type == "this":
                    return self._variables.get(name, "")
                return self._class(text_of(node)) or self._member(self._type_of(holder, depth + 1), name)[1]
        return ""

    def _class(self, written: str) -> str:
        name = without_generics(written).strip() if "<" in written else written
        first, dot, rest = name.partition(".")
        if first in self._classes and not rest.isupper() and "[" not in name:
            return self._classes[first] + dot + rest
        return next((each for each in (name, *(f"{p}.{name}" for p in self._packages)) if each in self._jdk), "")


@cache
def _jdk_classes(runtime: Path) -> dict[str, _JdkClass]:
    image, classes = open_archive(runtime), {}
    for name in image.sizes():
        is_api = name.endswith(".class") and name.partition("/")[2].startswith(("java/", "javax/", "org/"))
        if is_api and (found := read_public_class(image.read(name))):
            returns = {each.name: _dotted(_CLASS_IN_SIGNATURE.match(each.signature)) for each in found.fields}
            returns |= {each.name: _dotted(_RETURNED_CLASS.search(each.signature)) for each in found.methods}
            supertypes = [_dotted(each) for each in _CLASS_IN_SIGNATURE.finditer(found.signature)]
            classes[re.sub("[/$]", ".", found.name)] = _JdkClass(supertypes, returns)
    return classes


def _dotted(found: re.Match[bytes] | None) -> str:
    return re.sub("[/$]", ".", found[1].decode()) if found else ""
