"""Writing a call to a component so that it compiles where it is put: with an import, or else with a qualified name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.errors import InputError
from waypost_model.index.segment import identity
from waypost_model.languages import language_of
from waypost_model.languages.declarations import Kind
from waypost_model.languages.imports import FileScope, scope_of
from waypost_model.languages.paths import file_name

_RESERVED = frozenset(
    """abstract assert boolean break byte case catch char class const continue default do double else enum extends final
    finally float for fun goto if implements import in instanceof int interface is long native new null object package
    private protected public return short static super switch synchronized this throw throws transient try type val var
    void volatile when while""".split()  # noqa: SIM905
)
_EXTENDED = "receiver"


@dataclass(frozen=True)
class Target:
    kind: Kind
    package: str
    class_name: str
    """From its top-level class on, such as `Map.Entry`. It is empty for a function outside any class."""
    member: str
    is_static: bool
    parameters: Sequence[str]
    path: str


@dataclass(frozen=True)
class Insertion:
    snippet: str
    """In LSP's snippet syntax."""
    added_import: tuple[int, str] | None
    """An offset into the file, and the text that goes there."""


def insertion(target: Target, path: str, text: str, index: ComponentIndex) -> Insertion:
    language, scope = language_of(path), scope_of(path, text)
    if not (language and language.details):
        raise InputError(f"a call can be inserted only into Java, Kotlin or Scala, not into {path}")
    if target.is_static and language_of(target.path) not in (language, language_of(".java")):
        raise InputError(f"{target.member} is written in another language, which spells this call otherwise")
    parameters, receiver = list(target.parameters), target.class_name.rpartition(".")[2]
    is_extension = target.is_static and not target.class_name and parameters[:1] == [_EXTENDED]
    if target.kind is Kind.METHOD and not target.is_static:
        return Insertion(_snippet(receiver[:1].lower() + receiver[1:], target.member, parameters), None)

    outermost, dot, nested = (target.class_name or target.member).partition(".")
    is_here = target.package == scope.package and file_name(target.path) == file_name(path)
    name, needs_import = (outermost, False) if is_here else _reference(target.package, outermost, scope, index)
    qualified = f"{target.package}.{outermost}"
    added = scope.added_import(f"import {qualified}{language.statement_end}", qualified) if needs_import else None
    if is_extension:
        return Insertion(_snippet(parameters[0], target.member, parameters[1:]), added)
    name += dot + nested + f".{target.member}" * bool(target.member and target.class_name)
    if target.kind is Kind.TYPE:
        return Insertion(_escaped(name), added)
    return Insertion(_snippet("", language.creation * (target.kind is Kind.CONSTRUCTOR) + name, parameters), added)


def _reference(package: str, name: str, scope: FileScope, index: ComponentIndex) -> tuple[str, bool]:
    """Return how a top-level name is written, and whether it needs an import. The rules are those of JLS 6.4."""
    qualified = f"{package}.{name}"
    if not package and scope.package:
        raise InputError(f"{name} is in the default package, which code in a named package cannot use")
    imported = [each.name for each in scope.imports if re.split("[.>]", each.name)[-1] == name]
    if not scope.declares(name) and (imported == [qualified] or (not imported and package == scope.package)):
        return name, False
    on_demand = {"java.lang", *(each.name[:-2] for each in scope.imports if each.name.endswith((".*", "._")))}
    if not (imported or scope.declares(name) or _has(index, f"{scope.package}.{name}".lstrip("."))):
        rivals = [each for each in on_demand - {package} if _has(index, f"{each}.{name}")]
        is_certain = all(each == "java.lang" or _knows(index, each) for each in on_demand - {package})
        if package in on_demand and not rivals and (is_certain or scope.mentions(name)):
            return name, False
        if not (rivals or scope.mentions(name)) or (is_certain and not rivals and package not in on_demand):
            return name, True
    if not package or scope.declares(package.partition(".")[0]):
        raise InputError(
            f"{qualified.lstrip('.')} cannot be named here, since this file gives its name another meaning"
        )
    return qualified, False


def _has(index: ComponentIndex, qualified_name: str) -> bool:
    return bool(((index.column(Components.group) == identity(qualified_name)) & index.rows.live).any())


def _knows(index: ComponentIndex, package: str) -> bool:
    return bool((index.column(Components.package) == identity(package)).any()) or _has(index, package)


def _snippet(receiver: str, name: str, parameters: Sequence[str]) -> str:
    names = [f"a{each.title()}" if each in _RESERVED else each for each in [*[receiver] * bool(receiver), *parameters]]
    fields = [f"${{{number}:{_escaped(each)}}}" for number, each in enumerate(names, 1)]
    return f"{fields.pop(0) + '.' if receiver else ''}{_escaped(name)}({', '.join(fields)})"


def _escaped(text: str) -> str:
    return re.sub(r"[\\$}]", r"\\\g<0>", text)
