"""The components of compiled classes, and the stub that shows them: their public API as Java without bodies."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.extract.code_facets import FacetDeriver
from waypost_model.languages.class_files import reading as jvm
from waypost_model.languages.class_files.signatures import class_type, field_type, method_type, simple_name
from waypost_model.languages.declarations import Kind

_PLATFORM_TYPE = re.compile(rb"Ljavax?/(?:[a-z]\w*/)+(\w+)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_IMPLIED_SUPERTYPES = ("Object", "Record", "Annotation", "Enum<")
_INDENT = "    "

_Line = tuple[str, Component | None]
"""A line of a stub, and what it declares."""


def class_components(path: str, class_files: Sequence[bytes]) -> list[ParsedComponent]:
    """`class_files` are a top-level class and those nested in it. Lines and columns are those of their stub."""
    classes = _public(class_files)
    if not classes:
        return []
    signatures = b"".join([member.signature for each in classes for member in each.methods])
    platform_types = {name.decode() for name in _PLATFORM_TYPE.findall(signatures)}
    deriver = FacetDeriver("Java", path, _package_of(classes[0]), platform_types)
    return [
        ParsedComponent(replace(c, path=path, line=n, first_line=n, last_line=n, facets=deriver.of_header(c)))
        for n, (_, c) in enumerate(_lines(classes))
        if c
    ]


def stub_of(class_files: Sequence[bytes]) -> str:
    return "".join(_CONTROL.sub("?", text) + "\n" for text, _ in _lines(_public(class_files)))


def _public(class_files: Sequence[bytes]) -> list[jvm.ClassFile]:
    top = jvm.read_public_class(class_files[0])
    return [top, *filter(None, map(jvm.read_public_class, class_files[1:]))] if top else []


def _package_of(found: jvm.ClassFile) -> str:
    return found.name.rpartition("/")[0].replace("/", ".")


def _lines(classes: list[jvm.ClassFile]) -> Iterator[_Line]:
    yield "// The public API of a compiled class. Its sources are not on this machine.", None
    if classes:
        package = _package_of(classes[0])
        yield from [(f"package {package};" * bool(package), None), ("", None)]
        yield from _class_lines(classes[0], classes, None, "")


def _class_lines(
    found: jvm.ClassFile, classes: list[jvm.ClassFile], outer: Component | None, indent: str
) -> Iterator[_Line]:
    flags, package, inside = found.flags, _package_of(found), indent + _INDENT
    generics, supertypes = class_type(found.signature)
    name = simple_name(found.name).rpartition(".")[2]
    is_inner, is_class = bool(outer) and not flags & jvm.STATIC, not flags & (jvm.INTERFACE | jvm.ENUM)
    modifiers = ("static " * bool(flags & jvm.STATIC) + "abstract " * bool(flags & jvm.ABSTRACT)) * is_class
    keyword = _keyword(flags, supertypes)
    owner = Component(
        name=f"{outer.name if outer else package}.{name}".lstrip("."),
        kind=Kind.TYPE,
        signature=f"{keyword} {name}{generics}",
        package=package,
        lead=f"{indent}{'@Deprecated ' * found.is_deprecated}public {modifiers}{keyword} ",
        is_static=bool(flags & jvm.STATIC),
        is_deprecated=found.is_deprecated or bool(outer and outer.is_deprecated),
        is_instantiable=is_class and not (is_inner or flags & jvm.ABSTRACT),
        returns=name,
        supertypes=tuple(
            each.partition("<")[0].rpartition(".")[2] for each in supertypes if each not in _IMPLIED_SUPERTYPES
        ),
    )
    yield f"{owner.lead}{name}{generics}{_inheritance(flags, supertypes)} {{", owner
    for field in found.fields:
        modifiers = "static " * bool(field.flags & jvm.STATIC) + "final " * bool(field.flags & jvm.FINAL)
        yield f"{inside}public {modifiers}{field_type(field.signature)} {field.name};", None
    for method in found.methods:
        if method.name == "<init>" or (method.name.isidentifier() and "$" not in method.name):  # else a compiler's own
            yield _method_line(method, owner, is_inner, inside)
    for nested in classes:
        if nested.name.rpartition("$")[0] == found.name:
            yield from _class_lines(nested, classes, owner, inside)
    yield f"{indent}}}", None


def _keyword(flags: int, supertypes: list[str]) -> str:
    if flags & jvm.INTERFACE:
        return "@interface" if flags & jvm.ANNOTATION else "interface"
    return "enum" if flags & jvm.ENUM else "record" if supertypes[:1] == ["Record"] else "class"


def _inheritance(flags: int, supertypes: list[str]) -> str:
    parent, interfaces = (
        ", ".join(each for each in part if not (each in _IMPLIED_SUPERTYPES or each.startswith("Enum<")))
        for part in (supertypes[:1], supertypes[1:])
    )
    verb = "extends" if flags & jvm.INTERFACE else "implements"
    return f" extends {parent}" * bool(parent) + f" {verb} {interfaces}" * bool(interfaces)


def _method_line(method: jvm.Member, owner: Component, is_inner: bool, indent: str) -> _Line:
    generics, types, returns = method_type(method.signature)
    is_constructor, is_static = method.name == "<init>", bool(method.flags & jvm.STATIC)
    if is_constructor and is_inner and types and owner.name.endswith(f"{types[0]}.{owner.returns}"):
        types = types[1:]
    if method.flags & jvm.VARARGS and types:
        types = (*types[:-1], types[-1].removesuffix("[]") + "...")
    names = tuple(method.parameter_names[-len(types) :]) if types else ()
    if len(names) != len(types):
        names = tuple(f"arg{number}" for number in range(len(types)))
    name, returns = (owner.returns, owner.returns) if is_constructor else (method.name, returns)
    before = "static " * is_static + f"{generics} " * bool(generics) + f"{returns} " * (not is_constructor)
    rest = f"{name}({', '.join(map(' '.join, zip(types, names, strict=True)))})"
    component = Component(
        name=f"{owner.name}.{name}",
        kind=Kind.CONSTRUCTOR if is_constructor else Kind.METHOD,
        signature=before + rest,
        package=owner.package,
        lead=f"{indent}{'@Deprecated ' * method.is_deprecated}public {before}",
        is_static=is_static,
        is_deprecated=method.is_deprecated or owner.is_deprecated,
        is_instantiable=owner.is_instantiable,
        returns=returns,
        parameter_types=types,
        parameter_names=names,
        supertypes=owner.supertypes,
    )
    throws = f" throws {', '.join(map(simple_name, method.throws))}" if method.throws else ""
    return f"{component.lead}{rest}{throws}{' {}' if is_constructor else ';'}", component
