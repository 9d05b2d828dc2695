"""Step 3: score the candidates exactly."""

import numpy as np

from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.search.priors import usage_scores
from waypost_model.components.search.query import SearchQuery
from waypost_model.components.search.results import Scored
from waypost_model.components.search.retrieve import Retrieved
from waypost_model.components.search.type_fit import type_fit
from waypost_model.components.search.weights import Weights

LEAST_COSINE = 0.35
"""A component that shares no word with the query must be at least this close in meaning."""


def rerank(corpus: ComponentCorpus, query: SearchQuery, candidates: Retrieved, weights: Weights) -> Scored:
    rows, signature = candidates.rows, query.signature
    cosines = np.zeros(len(rows)) if query.vector is None else corpus.cosines(query.vector, rows)
    scores = cosines + candidates.scores + usage_scores(corpus.index, rows, weights)
    if signature:
        components = map(corpus.index.component, rows.tolist())
        fits = np.array([type_fit(signature.parameter_types, signature.returns, each) for each in components])
        return Scored(rows, scores + weights.types * fits)
    is_close = candidates.shares_words | (cosines > LEAST_COSINE)
    return Scored(rows[is_close], scores[is_close])
