"""Component search from end to end: query, retrieve, rerank, results."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from waypost_model.arrays import Mask, best
from waypost_model.components.component import ParsedComponent
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.component_index import Caller, ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.search.priors import priors, usage_scores
from waypost_model.components.search.query import parse_query
from waypost_model.components.search.rerank import rerank
from waypost_model.components.search.results import Result, Scored, top_results
from waypost_model.components.search.retrieve import POSITIVE, retrieve
from waypost_model.components.search.similar import others, similarities
from waypost_model.components.search.weights import WEIGHTS, Weights

_CANDIDATES_BY_FACETS = 10_000
_CURATED_BY_FACETS, _OWN_CODE_BY_FACETS = 1.0, 0.5
_LEAST_SCORE = 1e-6


@dataclass(frozen=True)
class ComponentQuery:
    text: str = ""
    """Plain words or a signature."""
    example: ParsedComponent | None = None
    facets: Mapping[str, str] = field(default_factory=dict)
    caller: Caller | None = None


def find(corpus: ComponentCorpus, query: ComponentQuery, limit: int) -> list[Result]:
    allowed = corpus.index.usable(query.caller and query.caller.inside(query.example)) & corpus.having(query.facets)
    if not allowed.any():
        return []
    if query.example:
        scored = _like(corpus, query.example, query.text, allowed)
    else:
        scored = search(corpus, query.text, allowed) if query.text else _most_used(corpus.index, allowed)
    return top_results(corpus, scored, limit)


def search(corpus: ComponentCorpus, text: str, allowed: Mask, weights: Weights = WEIGHTS) -> Scored:
    query = parse_query(text, corpus.encoder)
    candidates = retrieve(corpus, query, allowed, weights)
    return rerank(corpus, query, candidates, weights)


def _like(corpus: ComponentCorpus, example: ParsedComponent, text: str, allowed: Mask) -> Scored:
    """With words too, only what the words find is compared with the example."""
    allowed, by_words = allowed & others(corpus.index, example.component), np.zeros(len(allowed))
    if text:
        rows, scores = search(corpus, text, allowed)
        by_words[rows] = np.maximum(scores, _LEAST_SCORE)
        allowed = by_words > 0
    alike = similarities(corpus, example, allowed, corpus.encoder)
    return Scored(alike.rows, alike.scores + by_words[alike.rows])


def _most_used(index: ComponentIndex, allowed: Mask) -> Scored:
    """This orders a search by facets alone."""
    quality, library_usage = priors(index, WEIGHTS)
    quality = quality + _CURATED_BY_FACETS * index.is_curated + _OWN_CODE_BY_FACETS * ~index.is_library
    rows = best((POSITIVE + quality + library_usage) * allowed, _CANDIDATES_BY_FACETS, index.column(Components.group))
    return Scored(rows, quality[rows] + usage_scores(index, rows, WEIGHTS))
