"""Components that look like a given one: in name, signature, Javadoc, code and meaning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Mask, Ragged, best, find, followed_by, sum_by, tally
from waypost_model.components.component import Component
from waypost_model.components.extraction import Extract
from waypost_model.components.rows import component_in, fingerprint
from waypost_model.components.search import WEIGHTS, shape_overlap, usage_scores
from waypost_model.components.stock import Stock
from waypost_model.components.type_fit import type_fit
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.scoring import Matches, rarity
from waypost_model.index.segment import identity
from waypost_model.index.snapshot import Index
from waypost_model.java.declarations import Kind

FINALISTS = 60
_KEYS_PER_FIELD = 24
_COMMONEST_KEY = 0.03  # as a share of all components; commoner keys cost time and choose nothing


@dataclass(frozen=True)
class Resemblance:
    """For each finalist, a likeness from 0 to 1 in each respect."""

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
        text = 0.15 * self.name + 0.25 * self.head + 0.6 * self.doc + 0.3 * self.code + 0.6 * self.meaning
        scores: Floats = text + 0.25 * self.types + 0.2 * self.usage - 0.3 * deprecated
        return scores


def others(stock: Stock, given: Component) -> Mask:
    """All of its kind but itself and its overloads."""
    index = stock.index
    is_type = stock.kinds_are(Kind.TYPE)
    kept: Mask = (is_type if given.kind is Kind.TYPE else ~is_type) & (index.column("group") != identity(given.name))
    return kept


def is_relative(given: Component, other: Component) -> bool:
    """Without a compiler, an override is known by its annotation, or by a supertype in common."""
    if given.kind is Kind.TYPE:
        return other.simple_name in given.supertypes or given.simple_name in other.supertypes
    if given.simple_name != other.simple_name or given.is_static or other.is_static:
        return False
    family = {given.class_name, *given.supertypes} & {other.class_name, *other.supertypes}
    return given.overrides or other.overrides or bool(family)


def resemblance(
    stock: Stock, given: Extract, allowed: Mask, encoder: Encoder | None, with_relatives: bool = False
) -> Resemblance:
    index, component, prints = stock.index, given.component, fingerprint(given)
    vector = encoder.vector_of(component.explained_purpose) if encoder else None
    promise = 0.02 * stock.popularity[0]
    promise += 1
    for field in ("head", "doc", "code"):
        rows, shares = _rare_matches(index, field, getattr(prints, field)).bm25_shares()
        promise[rows] += shares
    ties = index.column("group")
    rows = best(promise * allowed, FINALISTS, ties)
    if vector is not None:
        meant = 1 + stock.rough_cosines(vector) + 0.02 * (stock.popularity[0] + stock.popularity[1]) + 0.1 * promise
        meant += 0.3 * shape_overlap(stock, component.parameter_types, component.returns)
        rows = np.union1d(rows, best(meant * allowed, FINALISTS, ties))
    found = {row: component_in(index, row) for row in rows.tolist()}
    found = {row: other for row, other in found.items() if with_relatives or not is_relative(component, other)}
    rows = np.array(list(found), np.int64)

    name, head, doc, code = (_cosines(index, rows, *field) for field in prints._asdict().items())
    meaning = np.maximum(name, doc)  # until there are vectors
    if vector is not None:
        meaning = np.where(stock.meaning_rows[rows] >= 0, stock.cosines(vector, rows), meaning)
    types = [type_fit(component.parameter_types, component.returns, other) for other in found.values()]
    usage = usage_scores(stock, rows, WEIGHTS) / (WEIGHTS.call_usage + WEIGHTS.class_usage)
    return Resemblance(rows, list(found.values()), name, head, doc, code, meaning, np.array(types), usage)


def _rare_matches(index: Index, field: str, keys: Keys) -> Matches:
    keys = np.unique(keys)
    frequencies = index.frequencies(keys)
    rarest = np.argsort(frequencies, kind="stable")[:_KEYS_PER_FIELD]
    keys = keys[rarest[frequencies[rarest] <= max(_COMMONEST_KEY * index.count, 1000)]]
    return Matches(index, index.hits(keys), len(keys), f"{field}_length", 0.9)


def _cosines(index: Index, rows: Ints, field: str, given: Keys) -> Floats:
    """TF-IDF cosines in one field."""
    if not len(given):
        return np.zeros(len(rows))
    lists = Ragged.joined([index.lists(field, rows), Ragged.of([given])])
    cells, times = tally(lists.owners << 32 | lists.values)
    owners, (keys, which) = cells >> 32, np.unique(cells.astype(np.uint32), return_inverse=True)
    weights = (1 + np.log(times)) * rarity(index.frequencies(keys), index.count + 100)[which]
    own = owners == len(rows)
    partner = followed_by(weights[own], 0)[find(which[own], which)]
    norms = np.sqrt(sum_by(owners, weights**2, len(rows) + 1))
    cosines: Floats = sum_by(owners, weights * partner, len(rows) + 1) / np.maximum(norms * norms[-1], 1e-9)
    return cosines[:-1]
