"""Component search from end to end: query, retrieve, rerank, results."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from waypost_model.arrays import Floats, Mask, best
from waypost_model.components.component import ParsedComponent
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.component_index import Caller, ComponentIndex, Where
from waypost_model.components.index.rows import Components
from waypost_model.components.search.priors import priors, usage_scores
from waypost_model.components.search.query import SearchQuery, parse_query
from waypost_model.components.search.relevance import is_relevant
from waypost_model.components.search.rerank import Reranked, rerank
from waypost_model.components.search.results import Result, Scored, top_results
from waypost_model.components.search.retrieve import POSITIVE, retrieve
from waypost_model.components.search.similar import others, similarities
from waypost_model.components.search.weights import WEIGHTS, Weights
from waypost_model.languages.declarations import Kind
from waypost_model.text import terms as t

_CANDIDATES_BY_FACETS = 10_000
_CURATED_BY_FACETS, _OWN_CODE_BY_FACETS = 1.0, 0.5
_LEAST_SCORE = 1e-6


@dataclass(frozen=True)
class ComponentQuery:
    text: str = ""
    """A name, plain words or a signature."""
    example: ParsedComponent | None = None
    facets: Mapping[str, str] = field(default_factory=dict)
    caller: Caller | None = None
    places: Collection[Where] = ()


def find(corpus: ComponentCorpus, query: ComponentQuery, limit: int, weights: Weights = WEIGHTS) -> list[Result]:
    """The list is empty if nothing is a good match."""
    index, caller = corpus.index, query.caller and query.caller.inside(query.example)
    wanted = corpus.having(query.facets) & (index.within(query.places) if query.places else True)
    asks_for_tests = Where.TESTS in query.places or query.facets.get("file_type") == "test"
    allowed = index.usable(caller, asks_for_tests) & wanted
    if not wanted.any():
        return []
    bias = np.float32(weights.transitive) * index.is_transitive(caller)
    if query.example:
        return top_results(corpus, _like(corpus, query.example, query.text, allowed, bias), allowed, limit)
    if not query.text:
        return top_results(corpus, _most_used(index, allowed, bias), allowed, limit)

    parsed = parse_query(query.text, corpus.encoder)
    named = _named(index, parsed) & (allowed if caller else wanted)  # a name is found wherever it is declared
    allowed |= named
    bias += np.float32(weights.exact_name) * named * np.where(index.is_kind(Kind.TYPE), 2, 1)
    found = search(index, parsed, allowed, bias, weights)
    kept = is_relevant(index, parsed, found, allowed) | named[found.rows]
    scored = Scored(found.rows[kept], found.scores[kept], 0 if named.any() else 10 if parsed.signature else 1)
    return top_results(corpus, scored, allowed, limit)


def search(index: ComponentIndex, query: SearchQuery, allowed: Mask, bias: Floats, weights: Weights) -> Reranked:
    return rerank(index, query, retrieve(index, query, allowed, bias, weights), weights)


def _named(index: ComponentIndex, query: SearchQuery) -> Mask:
    """`Map.Entry` names a nested class, whose own class is itself."""
    named: Mask = index.column(Components.name) == t.key(query.name)
    if query.class_name:
        is_nested_type = index.is_kind(Kind.TYPE) & (f"{query.class_name}.{query.name}" in query.text)
        named &= (index.column(Components.class_name) == t.key(query.class_name)) | is_nested_type
    return named


def _like(corpus: ComponentCorpus, example: ParsedComponent, text: str, allowed: Mask, bias: Floats) -> Scored:
    """With words too, only what the words find is compared with the example."""
    allowed, by_words = allowed & others(corpus.index, example.component), bias
    if text:
        found, by_words = (
            search(corpus.index, parse_query(text, corpus.encoder), allowed, bias, WEIGHTS),
            np.zeros(len(bias)),
        )
        by_words[found.rows] = np.maximum(found.scores, _LEAST_SCORE)
        allowed = by_words > 0
    alike = similarities(corpus.index, example, allowed)
    return Scored(alike.rows, alike.scores + by_words[alike.rows], 10)


def _most_used(index: ComponentIndex, allowed: Mask, bias: Floats) -> Scored:
    """This orders a search by facets alone."""
    quality, public_usage = priors(index, WEIGHTS)
    quality = quality + bias + _CURATED_BY_FACETS * index.is_curated + _OWN_CODE_BY_FACETS * ~index.is_library
    rows = best((POSITIVE + quality + public_usage) * allowed, _CANDIDATES_BY_FACETS, index.column(Components.group))
    return Scored(rows, quality[rows] + usage_scores(index, rows, WEIGHTS))
