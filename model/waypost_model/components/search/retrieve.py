"""Step 2: choose the candidates by the scores that are cheap for all components."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask, best
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.search.callers import public_votes, workspace_votes
from waypost_model.components.search.priors import priors
from waypost_model.components.search.query import SearchQuery
from waypost_model.components.search.weights import Weights
from waypost_model.components.types import shape_of
from waypost_model.index.bm25 import match
from waypost_model.text import terms as t

CANDIDATES = 500
LEAST_ROUGH_COSINE = 0.2
POSITIVE = 2
"""Adding this keeps any score above zero, as `best` requires."""

_B = 0.5
_ARITY_PENALTY = 0.2
_MOST_PARAMETERS = 255  # on the JVM


@dataclass(frozen=True)
class Retrieved:
    rows: Ints
    scores: Floats
    """The part of each score that is already exact: the words, the names, the callers' votes and the quality."""
    votes: Floats


def retrieve(index: ComponentIndex, query: SearchQuery, allowed: Mask, bias: Floats, weights: Weights) -> Retrieved:
    """`bias` is added to each component's score."""
    rough, votes = np.zeros((2, len(allowed)), np.float32)
    if query.vector.any():
        rough, votes = index.rough_cosines(query.vector), public_votes(index, query.vector)
        voted, shares = workspace_votes(index, query.vector, rough)
        votes[voted] = np.maximum(votes[voted], shares)
    matched = np.zeros(len(allowed), np.float32)
    for weight, field, length in (
        (weights.words, Components.WORDS, Components.words_length),
        (weights.javadoc_words, Components.DOC, Components.doc_length),
        (weights.code_words, Components.CODE, Components.code_length),
    ):
        rows, shares = match(index.rows, field, query.terms, length, _B).bm25_shares(allowed)
        matched[rows] += weight * shares
    if signature := query.signature:
        rough = rough + weights.types * shape_overlap(index, signature.parameter_types, signature.returns)

    # From here on, only what is relevant is looked at. In a monorepo that is a small part of a million.
    rows = np.flatnonzero(allowed & ((matched > 0) | (rough > LEAST_ROUGH_COSINE) | (votes > 0) | (bias > 0)))
    quality, public_usage = (prior.take(rows) for prior in priors(index, weights))
    exact = matched.take(rows) + weights.callers * np.cbrt(votes.take(rows)) + quality + bias.take(rows)
    for weight, column in ((weights.class_named, Components.class_name), (weights.method_named, Components.name)):
        exact += weight * np.isin(index.column(column).take(rows), query.spellings)
    chosen = best(POSITIVE + rough[rows] + exact + public_usage, CANDIDATES, index.column(Components.group).take(rows))
    return Retrieved(rows[chosen], exact[chosen], votes[rows[chosen]])


def shape_overlap(index: ComponentIndex, parameter_types: Sequence[str], returns: str) -> Floats:
    """Estimate `type_fit`, from 0 to 1, for all components at once."""
    shape = t.keys(shape_of(tuple(parameter_types), returns))
    overlap = match(index.rows, Components.SHAPE, shape).presence(np.full(len(shape), 1 / max(len(shape), 1)))
    by_arity = 1 + _ARITY_PENALTY * abs(np.arange(_MOST_PARAMETERS + 1) - len(parameter_types))
    overlap /= by_arity.take(index.column(Components.arity), mode="clip")
    return overlap
