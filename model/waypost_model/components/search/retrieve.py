"""Step 2: choose the candidates by the scores that are cheap for all components."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Mask, best
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components, shape_of
from waypost_model.components.search.priors import priors
from waypost_model.components.search.query import SearchQuery
from waypost_model.components.search.weights import Weights
from waypost_model.index.bm25 import match
from waypost_model.index.schema import Field, NumberColumn
from waypost_model.text import terms as t

CANDIDATES = 400
LEAST_ROUGH_COSINE = 0.25
POSITIVE = 2
"""Adding this keeps any score above zero, as `best` requires."""

_B = 0.5
_ARITY_PENALTY = 0.2
_MOST_PARAMETERS = 255  # on the JVM


@dataclass(frozen=True)
class Retrieved:
    rows: Ints
    scores: Floats
    """The part of each score that is already exact: the words, the names and the quality."""
    shares_words: Mask


def retrieve(corpus: ComponentCorpus, query: SearchQuery, allowed: Mask, weights: Weights) -> Retrieved:
    index, signature, zeros = corpus.index, query.signature, np.broadcast_to(0.0, len(allowed))
    words = _bm25(index, Components.WORDS, query.terms, Components.words_length, allowed)
    javadoc = _bm25(index, Components.DOC, query.terms, Components.doc_length, allowed)
    rough = zeros if query.vector is None else corpus.rough_cosines(query.vector)
    shape = shape_overlap(index, signature.parameter_types, signature.returns) if signature else zeros

    # From here on, only what is relevant is looked at. In a monorepo that is a small part of a million.
    rows = np.flatnonzero(allowed & ((words > 0) | (rough > LEAST_ROUGH_COSINE) | (shape > 0)))
    words, lacks_vector = words.take(rows), True if query.vector is None else ~corpus.has_vector.take(rows)
    quality, library_usage = (prior.take(rows) for prior in priors(index, weights))
    exact = weights.words_without_vector * words * lacks_vector + weights.words * words
    exact = exact + weights.javadoc_words * javadoc.take(rows) + quality + _named(index, query, rows, weights)
    estimates = POSITIVE + rough[rows] + exact + weights.types * shape[rows] + library_usage
    chosen = best(estimates, CANDIDATES, index.column(Components.group).take(rows))
    return Retrieved(rows[chosen], exact[chosen], words[chosen] > 0)


def shape_overlap(index: ComponentIndex, parameter_types: Sequence[str], returns: str) -> Floats:
    """Estimate `type_fit`, from 0 to 1, for all components at once."""
    shape = t.keys(shape_of(parameter_types, returns))
    overlap = match(index.rows, Components.SHAPE, shape).presence(np.full(len(shape), 1 / len(shape)))
    by_arity = 1 + _ARITY_PENALTY * abs(np.arange(_MOST_PARAMETERS + 1) - len(parameter_types))
    overlap /= by_arity.take(index.column(Components.arity), mode="clip")
    return overlap


def _bm25(index: ComponentIndex, field: Field, terms: Keys, length: NumberColumn, allowed: Mask) -> Floats:
    scores = np.zeros(len(allowed))
    rows, shares = match(index.rows, field, terms, length, _B).bm25_shares(allowed)
    scores[rows] = shares
    return scores


def _named(index: ComponentIndex, query: SearchQuery, rows: Ints, weights: Weights) -> Floats:
    columns = Components.class_name, Components.name
    is_class, is_method = (np.isin(index.column(column).take(rows), query.spellings) for column in columns)
    return weights.class_named * is_class + weights.method_named * is_method
