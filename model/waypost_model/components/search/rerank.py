"""Step 3: score the candidates exactly."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.search.priors import usage_scores
from waypost_model.components.search.query import SearchQuery
from waypost_model.components.search.retrieve import Retrieved
from waypost_model.components.search.weights import Weights
from waypost_model.components.types import type_fit

CLOSE = 0.55


@dataclass(frozen=True)
class Reranked:
    rows: Ints
    scores: Floats
    cosines: Floats
    """For a signature, how well the types fit, where that is more."""
    votes: Floats


def rerank(index: ComponentIndex, query: SearchQuery, candidates: Retrieved, weights: Weights) -> Reranked:
    rows = candidates.rows
    if not len(rows):
        return Reranked(rows, *np.zeros((3, 0)))
    cosines = index.vectors(rows) @ query.vector
    scores = cosines + candidates.scores + usage_scores(index, rows, weights)
    scores += weights.close_match * np.maximum(cosines - CLOSE, 0) * ~index.is_jdk[rows]
    if signature := query.signature:
        components = map(index.component, rows.tolist())
        fits = [type_fit(signature.parameter_types, signature.returns, each).score for each in components]
        scores, cosines = scores + weights.types * np.power(fits, 3), np.maximum(cosines, fits)
    return Reranked(rows, scores, cosines, candidates.votes)
