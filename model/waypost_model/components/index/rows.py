"""The index that component search reads: one row for each component. A batch of rows is built column by column."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import msgspec
import numpy as np
from msgspec.structs import replace

from waypost_model.arrays import Ints, Ragged, as_array, bounds_of
from waypost_model.components import facets
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.extract.sources import extract_with_calls
from waypost_model.components.types import shape_of
from waypost_model.embedding.static import shipped_static_vectors, signs_of, static_vectors_version
from waypost_model.index.index import Index
from waypost_model.index.postings import Postings
from waypost_model.index.schema import Field, ListColumn, NumberColumn, Schema
from waypost_model.index.segment import Segment, identities, identity
from waypost_model.index.source_rows import SourceIndexSpec
from waypost_model.languages import has_components
from waypost_model.languages.bodies import code_tokens
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.jvm import without_comments
from waypost_model.text import terms as t

MOST_CODE_TERMS, MOST_CODE_TOKENS = 200, 300
"""Only this much of a body is kept for comparing it with another."""

_ENCODER, _DECODER = msgspec.msgpack.Encoder(), msgspec.msgpack.Decoder(Component)


class Components(Schema):
    WORDS = Field()
    """Its names and its summary, which are what a query in plain words is matched to first."""
    DOC = Field()
    CODE = Field()
    """The terms of its parameters and its body."""
    SHAPE = Field()
    """The types that go in and come out."""
    FACET = Field()
    """The facets whose values are not listed."""
    USES = Field()
    """On the first row of a workspace's file, the `Class`es, `Class.method`s and `Class.method/arity`s that it uses."""

    group = NumberColumn()
    """The identity of its qualified name, which its overloads share."""
    class_group = NumberColumn()
    """The `group` of the type that it is or belongs to."""
    package = NumberColumn()
    class_name = NumberColumn()
    call = NumberColumn()
    """The key of `Class.method`, by which `USES` and `calls` know it."""
    name = NumberColumn()
    kind = NumberColumn()
    visibility = NumberColumn()
    is_test = NumberColumn()
    is_static = NumberColumn()
    is_deprecated = NumberColumn()
    arity = NumberColumn()
    listed_facets = NumberColumn()
    """As `facets.packed` gives them."""
    words_length = NumberColumn()
    doc_length = NumberColumn()
    code_length = NumberColumn()
    call_count = NumberColumn()

    record = ListColumn(np.uint8)
    """The `Component`, without its path and its listed facets. `component_in` reads it."""
    pieces = ListColumn(np.uint16)
    """The rows of the static vectors whose sum is its vector."""
    signs = ListColumn(np.uint64)
    """One bit for each entry of its vector."""
    doc_terms = ListColumn(np.uint32)
    code_terms = ListColumn(np.uint32)
    code_tokens = ListColumn(np.uint16)
    calls = ListColumn(np.uint32)

    @classmethod
    def format(cls) -> str:
        return f"{super().format()} {static_vectors_version()}"


def component_segment(parsed: Sequence[ParsedComponent]) -> Segment:
    components, table = [each.component for each in parsed], shipped_static_vectors()
    names, classes = [each.simple_name for each in components], [each.class_name for each in components]
    bodies, packed = [without_comments(each.code) for each in parsed], [facets.packed(c.facets) for c in components]
    named = list(map("{0} {0} {1}".format, names, classes))
    words = [t.terms_of_each(named), t.compounds_of_each(named), t.terms_of_each(c.summary for c in components)]
    doc, code = t.terms_of_each(each.doc for each in parsed), t.terms_of_each(bodies).truncated(MOST_CODE_TERMS)
    parameters = t.terms_of_each(" ".join(c.parameter_types + c.parameter_names) for c in components)
    fields = [
        *((Components.WORDS, each) for each in words),
        (Components.DOC, doc),
        (Components.CODE, code),
        (Components.CODE, parameters),
        (Components.SHAPE, _joined(map(_shape_keys, components, classes))),
        (Components.FACET, _joined(_keys(tuple(facets.tokens(others))) for _, others in packed)),
        (Components.USES, t.keys_of_each(each.file_uses for each in parsed)),
    ]
    keys = t.joined(field(lists.values) for field, lists in fields)
    calls = t.keys_of_each(dict.fromkeys(each.calls) for each in parsed)
    is_type = [each.kind is Kind.TYPE for each in components]
    numbers: dict[NumberColumn, Sequence[int] | Ints] = {
        Components.group: identities([each.name for each in components]),
        Components.class_group: [_identity(each.class_qualified_name) for each in components],
        Components.package: [_identity(each.package) for each in components],
        Components.class_name: t.keys(classes),
        Components.call: t.keys(
            c if whole else f"{c}.{n}" for c, n, whole in zip(classes, names, is_type, strict=True)
        ),
        Components.name: t.keys(names),
        Components.kind: [each.kind for each in components],
        Components.visibility: [each.visibility for each in components],
        Components.is_test: [_is_test(each.path) for each in components],
        Components.is_static: [each.is_static for each in components],
        Components.is_deprecated: [each.is_deprecated for each in components],
        Components.arity: [len(each.parameter_types) for each in components],
        Components.listed_facets: [number for number, _ in packed],
        Components.words_length: np.sum([each.sizes for each in words], axis=0),
        Components.doc_length: doc.sizes,
        Components.code_length: code.sizes + parameters.sizes,
        Components.call_count: calls.sizes,
    }
    pieces = table.pieces_of(each.description for each in components)
    signs = signs_of(table.sums(pieces))
    records = [_ENCODER.encode(replace(c, path="", facets=o)) for c, (_, o) in zip(components, packed, strict=True)]
    lists = {
        Components.record: Ragged(as_array(b"".join(records)), bounds_of(list(map(len, records)))),
        Components.pieces: pieces,
        Components.signs: Ragged(signs.ravel(), np.arange(len(parsed) + 1) * signs.shape[1]),
        Components.doc_terms: doc,
        Components.code_terms: code,
        Components.code_tokens: code_tokens(bodies).truncated(MOST_CODE_TOKENS),
        Components.calls: calls,
    }
    postings = Postings.of(keys, np.concatenate([lists.owners for _, lists in fields]))
    return Segment.of_columns(Components, [each.path for each in components], postings, numbers, lists)


def component_in(index: Index, row: int) -> Component:
    component = _DECODER.decode(index.values(Components.record, row).data)
    listed = facets.unpacked(index.number(Components.listed_facets, row))
    return replace(component, path=index.owner(row), facets=listed | component.facets)


COMPONENTS = SourceIndexSpec("components", Components, has_components, extract_with_calls, component_segment)

_identity, _is_test = lru_cache(maxsize=64)(identity), lru_cache(maxsize=64)(is_test)


def _shape_keys(component: Component, class_name: str) -> bytes:
    if component.kind is Kind.TYPE:
        return b""
    has_receiver = component.kind is Kind.METHOD and not component.is_static
    return _keys(shape_of(component.parameter_types + (class_name,) * has_receiver, component.returns))


@lru_cache(maxsize=20_000)
def _keys(spellings: tuple[str, ...]) -> bytes:
    return t.keys(spellings).tobytes()


def _joined(packed_keys: Iterable[bytes]) -> Ragged:
    listed = list(packed_keys)
    return Ragged(np.frombuffer(b"".join(listed), np.uint32), bounds_of(list(map(len, listed))) // 4)
