"""Finding the components that resemble an example in name, signature, documentation, code and meaning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Mask, Ragged, best, find, followed_by, sum_by
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import KEY_COLUMNS, Components, FieldKeys, field_keys
from waypost_model.components.search.priors import usage_scores
from waypost_model.components.search.retrieve import shape_overlap
from waypost_model.components.search.type_fit import type_fit
from waypost_model.components.search.weights import WEIGHTS
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.bm25 import Matches, idf
from waypost_model.index.index import Index
from waypost_model.index.schema import ListColumn, NumberColumn
from waypost_model.index.segment import identity
from waypost_model.languages.declarations import Kind
from waypost_model.pairs import count_pairs

CANDIDATES = 60
"""This many are chosen by their keys, and as many again by their vectors."""

_SCORE_WEIGHTS = {"name": 0.15, "head": 0.25, "doc": 0.6, "code": 0.3, "meaning": 0.6, "types": 0.25, "usage": 0.2}
_DEPRECATED_WEIGHT = -0.3
_POPULARITY_WEIGHT, _KEYS_WEIGHT, _SHAPE_WEIGHT = 0.02, 0.1, 0.3  # in choosing the candidates
_KEYS_PER_FIELD = 24
_COMMONEST_SHARE, _COMMONEST_COUNT = 0.03, 1000  # keys that are commoner than both cost time and choose nothing
_B = 0.9
_IDF_SMOOTHING = 100


@dataclass(frozen=True)
class Similarities:
    """For each candidate, a similarity from 0 to 1 in each respect."""

    rows: Ints
    components: list[Component]
    name: Floats
    head: Floats
    doc: Floats
    code: Floats
    meaning: Floats
    types: Floats
    usage: Floats

    @cached_property
    def scores(self) -> Floats:
        deprecated = np.array([component.is_deprecated for component in self.components])
        weighted = sum(weight * getattr(self, respect) for respect, weight in _SCORE_WEIGHTS.items())
        scores: Floats = weighted + _DEPRECATED_WEIGHT * deprecated
        return scores


def similarities(
    corpus: ComponentCorpus,
    given: ParsedComponent,
    allowed: Mask,
    encoder: Encoder | None,
    with_relatives: bool = False,
) -> Similarities:
    index, component, keys = corpus.index, given.component, field_keys(given)
    vector = encoder.vector_of(component.explained_purpose) if encoder else None
    found = {row: index.component(row) for row in _candidates(corpus, component, keys, vector, allowed).tolist()}
    found = {row: other for row, other in found.items() if with_relatives or not is_relative(component, other)}
    rows = np.array(list(found), np.int64)

    name, head, doc, code = (_cosines(index.rows, rows, *field) for field in zip(KEY_COLUMNS, keys, strict=True))
    meaning = np.maximum(name, doc)  # until there are vectors
    if vector is not None:
        meaning = np.where(corpus.has_vector[rows], corpus.cosines(vector, rows), meaning)
    types = [type_fit(component.parameter_types, component.returns, other) for other in found.values()]
    usage = usage_scores(index, rows, WEIGHTS) / (WEIGHTS.call_usage + WEIGHTS.class_usage)
    return Similarities(rows, list(found.values()), name, head, doc, code, meaning, np.array(types), usage)


def others(index: ComponentIndex, given: Component) -> Mask:
    """Select all components of its kind, except itself and its overloads."""
    is_type = index.is_kind(Kind.TYPE)
    kept: Mask = (is_type if given.kind is Kind.TYPE else ~is_type) & (
        index.column(Components.group) != identity(given.name)
    )
    return kept


def is_relative(given: Component, other: Component) -> bool:
    """Without a compiler, an override is known by its annotation, or by a supertype in common."""
    if given.kind is Kind.TYPE:
        return other.simple_name in given.supertypes or given.simple_name in other.supertypes
    if given.simple_name != other.simple_name or given.is_static or other.is_static:
        return False
    family = {given.class_name, *given.supertypes} & {other.class_name, *other.supertypes}
    return given.overrides or other.overrides or bool(family)


def _candidates(
    corpus: ComponentCorpus, given: Component, keys: FieldKeys, vector: Floats | None, allowed: Mask
) -> Ints:
    index, ties = corpus.index, corpus.index.column(Components.group)
    by_keys = _POPULARITY_WEIGHT * index.popularity.calls
    by_keys += 1
    lengths = Components.head_length, Components.doc_length, Components.code_length
    for field, length in zip((keys.head, keys.doc, keys.code), lengths, strict=True):
        rows, shares = _rare_matches(index.rows, field, length).bm25_shares()
        by_keys[rows] += shares
    rows = best(by_keys * allowed, CANDIDATES, ties)
    if vector is None:
        return rows
    popularity = index.popularity.calls + index.popularity.classes
    by_meaning = 1 + corpus.rough_cosines(vector) + _POPULARITY_WEIGHT * popularity + _KEYS_WEIGHT * by_keys
    by_meaning += _SHAPE_WEIGHT * shape_overlap(index, given.parameter_types, given.returns)
    return np.union1d(rows, best(by_meaning * allowed, CANDIDATES, ties))


def _rare_matches(index: Index, keys: Keys, length: NumberColumn) -> Matches:
    keys = np.unique(keys)
    frequencies = index.frequencies(keys)
    rarest = np.argsort(frequencies, kind="stable")[:_KEYS_PER_FIELD]
    keys = keys[rarest[frequencies[rarest] <= max(_COMMONEST_SHARE * index.count, _COMMONEST_COUNT)]]
    return Matches(index, index.hits(keys), len(keys), length, _B)


def _cosines(index: Index, rows: Ints, column: ListColumn, given: Keys) -> Floats:
    """Compute TF-IDF cosines in one field. The example is treated as one more row, after the candidates."""
    if not len(given):
        return np.zeros(len(rows))
    lists = Ragged.joined([index.lists(column, rows), Ragged.of([given])])
    owners, held, times = count_pairs(lists.owners, lists.values)
    keys, which = np.unique(held.astype(np.uint32), return_inverse=True)
    weights = (1 + np.log(times)) * idf(index.frequencies(keys), index.count + _IDF_SMOOTHING)[which]
    own = owners == len(rows)
    partner = followed_by(weights[own], 0)[find(which[own], which)]
    norms = np.sqrt(sum_by(owners, weights**2, len(rows) + 1))
    cosines: Floats = sum_by(owners, weights * partner, len(rows) + 1) / np.maximum(norms * norms[-1], 1e-9)
    return cosines[:-1]
