"""The index that component search reads: one row for each component."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from waypost_model.arrays import Array, Keys, as_array
from waypost_model.components import facets
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.extract.sources import extract_components
from waypost_model.index.index import Index
from waypost_model.index.schema import Field, ListColumn, NumberColumn, Schema
from waypost_model.index.segment import Row, identity
from waypost_model.index.source_rows import SourceIndexSpec
from waypost_model.languages import has_components
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.jvm import erased, without_comments
from waypost_model.text import terms as t

_CALLED = re.compile(r"\.(\w+)\(")
_OPERATOR = re.compile(r"[=!<>]=|&&|\|\||<<|>>|\+\+|[-+*/%^?]|\b(?:for|while|if|null|throw|try|instanceof)\b")
_RECORDS = msgspec.msgpack.Decoder(Component)
# Most of a record is facets and repeated names. Deflated against the usual facets, it takes half the room.
_USUAL = msgspec.msgpack.encode([{name: value} for name, values in facets.VALUES.items() for value in values[:2]])
_WINDOW = -10


class Components(Schema):
    HEAD = Field()
    """Its name, its class's name, its types and its parameters' names."""
    DOC = Field()
    CODE = Field()
    """The terms, calls and operators of its body."""
    WORDS = Field()
    """Its names and its summary, which are what a query in plain words is matched to."""
    SHAPE = Field()
    """The types that go in and come out."""
    FACET = Field()

    group = NumberColumn()
    """The identity of its qualified name, which its overloads share."""
    encoder_text = NumberColumn()
    """The identity of the text that its vector is stored under."""
    package = NumberColumn()
    class_name = NumberColumn()
    call = NumberColumn()
    """The key of `Class.method`, by which the usage index knows it."""
    name = NumberColumn()
    kind = NumberColumn()
    visibility = NumberColumn()
    is_test = NumberColumn()
    is_static = NumberColumn()
    is_deprecated = NumberColumn()
    arity = NumberColumn()
    words_length = NumberColumn()
    head_length = NumberColumn()
    doc_length = NumberColumn()
    code_length = NumberColumn()

    record = ListColumn(np.uint8)
    """The whole `Component`, compressed. `component_in` reads it."""
    name_keys = ListColumn(np.uint32)
    head_keys = ListColumn(np.uint32)
    doc_keys = ListColumn(np.uint32)
    code_keys = ListColumn(np.uint32)


class FieldKeys(NamedTuple):
    """The keys by which two components are compared, field by field."""

    name: Keys
    head: Keys
    doc: Keys
    code: Keys


KEY_COLUMNS = (Components.name_keys, Components.head_keys, Components.doc_keys, Components.code_keys)
"""These store the `FieldKeys`, in the same order."""


def field_keys(parsed: ParsedComponent) -> FieldKeys:
    component = parsed.component
    name = t.joined([t.terms(component.simple_name), t.keys([component.simple_name.lower()])])
    types = " ".join([component.returns, *component.parameter_types])
    head = [name, name, t.terms(f"{component.class_name} {types} {' '.join(component.parameter_names)}")]
    summary, code = t.terms(component.summary), without_comments(parsed.code)
    calls = t.keys(f"{name}(" for name in _CALLED.findall(code))
    operators = t.keys(f" {operator}" for operator in set(_OPERATOR.findall(code)))
    return FieldKeys(
        Components.HEAD(name),
        Components.HEAD(t.joined([*head, t.keys(_shape(component))])),
        Components.DOC(t.joined([summary, t.pairs(summary), t.terms(parsed.doc)])),
        Components.CODE(t.joined([t.terms(code), calls, operators])),
    )


def shape_of(parameter_types: Sequence[str], returns: str) -> list[str]:
    return [f"out {erased(returns)}", *(f"in {erased(name)}" for name in parameter_types)]


def component_row(parsed: ParsedComponent) -> Row:
    component, fields = parsed.component, field_keys(parsed)
    names = f"{component.simple_name} {component.simple_name} {component.class_name}"
    words = t.joined([t.terms(f"{names} {component.summary}"), t.compounds(names)])
    receiver = [] if component.is_static or component.kind is not Kind.METHOD else [f"in {component.class_name}"]
    keys = [
        fields.head,
        fields.doc,
        fields.code,
        Components.WORDS(words),
        Components.SHAPE(t.keys([*_shape(component), *receiver])),
        Components.FACET(t.keys(facets.tokens(component.facets))),
    ]
    numbers = {
        Components.group: identity(component.name),
        Components.encoder_text: identity(component.encoder_text),
        Components.package: identity(component.package),
        Components.class_name: t.key(component.class_name),
        Components.call: t.key(_call(component)),
        Components.name: t.key(component.simple_name),
        Components.kind: component.kind,
        Components.visibility: component.visibility,
        Components.is_test: is_test(component.path),
        Components.is_static: component.is_static,
        Components.is_deprecated: component.is_deprecated,
        Components.arity: len(component.parameter_types),
        Components.words_length: len(words),
        Components.head_length: len(fields.head),
        Components.doc_length: len(fields.doc),
        Components.code_length: len(fields.code),
    }
    lists = {Components.record: _compressed(component), **dict(zip(KEY_COLUMNS, fields, strict=True))}
    return Row(component.path, t.joined(keys), numbers, lists)


def component_in(index: Index, row: int) -> Component:
    return _RECORDS.decode(zlib.decompressobj(_WINDOW, _USUAL).decompress(index.values(Components.record, row).data))


def component_rows(path: str, text: str) -> list[Row]:
    return [component_row(parsed) for parsed in extract_components(path, text)]


COMPONENTS = SourceIndexSpec("components", Components, has_components, component_rows)


def _shape(component: Component) -> list[str]:
    return [] if component.kind is Kind.TYPE else shape_of(component.parameter_types, component.returns)


def _compressed(component: Component) -> Array:
    packer = zlib.compressobj(wbits=_WINDOW, memLevel=3, zdict=_USUAL)
    return as_array(packer.compress(msgspec.msgpack.encode(component)) + packer.flush())


def _call(component: Component) -> str:
    return component.class_name if component.kind is Kind.TYPE else f"{component.class_name}.{component.simple_name}"
