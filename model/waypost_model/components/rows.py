"""The rows that component search reads: one for each component, and one for what each file uses."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from waypost_model.arrays import Array, Keys, as_array
from waypost_model.components import facets
from waypost_model.components.component import Component, erased
from waypost_model.components.extraction import Extract, extract_components
from waypost_model.index.indexing import Recipe
from waypost_model.index.scoring import Field
from waypost_model.index.segment import Row, identity
from waypost_model.index.snapshot import Index
from waypost_model.java.declarations import Kind
from waypost_model.java.paths import is_java, is_test
from waypost_model.text import terms as t

HEAD = Field("head")  # its name, its class's name, its types and parameters
DOC = Field("doc")
CODE = Field("code")
WORDS = Field("words")  # what plain words are matched to
SHAPE = Field("shape")  # the types that go in and come out
FACET = Field("facet")
USES = Field("uses")

_COMMENT = re.compile(r"/(?:/.*|\*[^*]*\*+(?:[^/*][^*]*\*+)*/)")
_CALLED = re.compile(r"\.(\w+)\(")
_OPERATOR = re.compile(r"[=!<>]=|&&|\|\||<<|>>|\+\+|[-+*/%^?]|\b(?:for|while|if|null|throw|try|instanceof)\b")
# Read on the reversed text, where each starts with a rare character, which makes the search fast.
_CALL_BACKWARDS = re.compile(r"\((\w+)(?:\.(\w+)|(?:><)? wen\b)")
_VARIABLE = re.compile(r"([A-Z](?<=[ (\t].)\w*+)(?:<[^;(){}=]{0,80}>)? (\w++) ?[=;,):]")
_STATIC_IMPORT = re.compile(r"import static [\w.]*\.([A-Z]\w*)\.(\w+);")
_RECORDS = msgspec.msgpack.Decoder(Component)
# Most of a record is facets and repeated names; deflated against the usual facets, it takes half the room.
_USUAL = msgspec.msgpack.encode([{name: value} for name, values in facets.VALUES.items() for value in values[:2]])
_WINDOW = -10


class Fingerprint(NamedTuple):
    """The keys by which two components are compared, field by field."""

    name: Keys
    head: Keys
    doc: Keys
    code: Keys


def fingerprint(extract: Extract) -> Fingerprint:
    component = extract.component
    name = t.joined([t.terms(component.simple_name), t.keys([component.simple_name.lower()])])
    types = " ".join([component.returns, *component.parameter_types])
    head = [name, name, t.terms(f"{component.class_name} {types} {' '.join(component.parameter_names)}")]
    summary = t.terms(component.summary)
    code = _COMMENT.sub("", extract.code) if "/" in extract.code else extract.code
    return Fingerprint(
        HEAD(name),
        HEAD(t.joined([*head, t.keys(_shape(component))])),
        DOC(t.joined([summary, t.pairs(summary), t.terms(extract.doc)])),
        CODE(t.joined([t.terms(code), t.keys(f"{name}(" for name in _CALLED.findall(code)), _operators(code)])),
    )


def shape_of(parameter_types: Sequence[str], returns: str) -> list[str]:
    return [f"out {erased(returns)}", *(f"in {erased(name)}" for name in parameter_types)]


def component_row(extract: Extract, owner: str) -> Row:
    component, prints = extract.component, fingerprint(extract)
    names = f"{component.simple_name} {component.simple_name} {component.class_name}"
    words = t.joined([t.terms(f"{names} {component.summary}"), t.compounds(names)])
    receiver = [] if component.is_static or component.kind is not Kind.METHOD else [f"in {component.class_name}"]
    keys = [
        *prints[1:],
        WORDS(words),
        SHAPE(t.keys([*_shape(component), *receiver])),
        FACET(t.keys(facets.tokens(component.facets))),
    ]
    numbers = {
        "group": identity(component.name),
        "meaning": identity(component.meaning),
        "package": identity(component.package),
        "class": t.key(component.class_name),
        "call": t.key(_call(component)),
        "name": t.key(component.simple_name),
        "kind": component.kind,
        "visibility": component.visibility,
        "is_test": is_test(component.path),
        "is_static": component.is_static,
        "is_deprecated": component.is_deprecated,
        "arity": len(component.parameter_types),
        "length": len(words),
        **{f"{name}_length": len(keys) for name, keys in prints._asdict().items() if name != "name"},
    }
    lists = {"record": _packed(component), **prints._asdict()}
    return Row(owner, t.joined(keys), numbers, lists)


def component_in(index: Index, row: int) -> Component:
    return _RECORDS.decode(zlib.decompressobj(_WINDOW, _USUAL).decompress(index.values("record", row).data))


def component_rows(path: str, text: str) -> list[Row]:
    return [component_row(extract, path) for extract in extract_components(path, text)]


def usage_rows(path: str, text: str) -> list[Row]:
    """The classes and the `Class.method`s that a file uses; a variable stands for its declared type."""
    code = _COMMENT.sub("", text)
    types = {variable: type_name for type_name, variable in _VARIABLE.findall(code)}
    used = set(types.values())
    for backwards_name, backwards_receiver in set(_CALL_BACKWARDS.findall(code[::-1])):
        name, receiver = backwards_name[::-1], backwards_receiver[::-1]
        class_name = types.get(receiver, receiver or name)
        if class_name[0].isupper():
            used |= {class_name, f"{class_name}.{name}"}
    for class_name, name in _STATIC_IMPORT.findall(code):
        used |= {class_name, f"{class_name}.{name}"}
    return [Row(path, USES(np.unique(t.keys(used))))]


COMPONENTS = Recipe("components", is_java, component_rows)
USAGE = Recipe("usage", is_java, usage_rows)


def _shape(component: Component) -> list[str]:
    return [] if component.kind is Kind.TYPE else shape_of(component.parameter_types, component.returns)


def _packed(component: Component) -> Array:
    packer = zlib.compressobj(wbits=_WINDOW, memLevel=3, zdict=_USUAL)
    return as_array(packer.compress(msgspec.msgpack.encode(component)) + packer.flush())


def _call(component: Component) -> str:
    return component.class_name if component.kind is Kind.TYPE else f"{component.class_name}.{component.simple_name}"


def _operators(code: str) -> Keys:
    return t.keys(f" {operator}" for operator in set(_OPERATOR.findall(code)))
