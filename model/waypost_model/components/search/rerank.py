"""Step 3: score the candidates exactly, and have the sentence encoder read the best few."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.rows import Components
from waypost_model.components.search.priors import usage_scores
from waypost_model.components.search.query import SearchQuery
from waypost_model.components.search.results import leaders_of
from waypost_model.components.search.retrieve import Retrieved
from waypost_model.components.search.weights import Weights
from waypost_model.components.types import type_fit

CLOSE = 0.55
READ_BY_ENCODER = 8
"""Each takes milliseconds, and twenty rank no better."""


@dataclass(frozen=True)
class Reranked:
    rows: Ints
    scores: Floats
    cosines: Floats
    """For a signature, how well the types fit, where that is more."""
    votes: Floats


def rerank(corpus: ComponentCorpus, query: SearchQuery, candidates: Retrieved, weights: Weights) -> Reranked:
    index, rows = corpus.index, candidates.rows
    if not len(rows):
        return Reranked(rows, *np.zeros((3, 0)))
    cosines = index.vectors(rows) @ query.vector
    scores = cosines + candidates.scores + usage_scores(index, rows, weights)
    scores += weights.close_match * np.maximum(cosines - CLOSE, 0) * ~index.is_jdk[rows]
    if signature := query.signature:
        components = map(index.component, rows.tolist())
        fits = [type_fit(signature.parameter_types, signature.returns, each).score for each in components]
        scores, cosines = scores + weights.types * np.power(fits, 3), np.maximum(cosines, fits)
    elif corpus.encoder and query.encoded is not None:
        groups, leaders = index.column(Components.group)[rows], leaders_of(index, rows, scores, READ_BY_ENCODER)
        read = corpus.encoder.encode([index.component(row).description for row in rows[leaders].tolist()])
        changes = weights.encoder * (read @ query.encoded - cosines[leaders])
        # None of those that were read falls behind one that was not. An overload moves with its leader.
        scores += (groups[:, None] == groups[leaders]) @ (changes - changes.min()) + changes.min()
    return Reranked(rows, scores, cosines, candidates.votes)
