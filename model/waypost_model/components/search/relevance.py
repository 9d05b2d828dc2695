"""Whether a candidate is worth showing at all. A ranking always has a first, even where nothing fits."""

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.public_usage import shipped_public_usage
from waypost_model.components.search.query import SearchQuery
from waypost_model.components.search.rerank import Reranked
from waypost_model.embedding.lines import unit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.text import terms as t

LEAST_BEST_COSINE = 0.39
UNKNOWN_WORDS_WEIGHT = 0.5
"""The bar rises by this, times the share of the query that no component speaks of, such as `kafka` without Kafka."""
LEAST_COSINE, LEAST_VOTES, DECISIVE_VOTES = 0.25, 0.02, 0.4
LEAST_TYPE_FIT = 0.55
SYNONYM_COSINE, NEAREST = 0.6, 20
MOST_WORDS = 32


def is_relevant(index: ComponentIndex, query: SearchQuery, found: Reranked, allowed: Mask) -> Mask:
    if query.signature:
        return found.cosines >= LEAST_TYPE_FIT
    words = {int(term): word for word in t.split_identifier(query.text)[:MOST_WORDS] for term in t.terms(word)}
    terms, holds = np.array(list(words), np.uint32), np.zeros((len(words), len(allowed)), bool)
    for field in (Components.WORDS, Components.DOC, Components.CODE):
        hits = index.rows.hits(field(terms))
        holds[hits.key, hits.row] = True
    has_all_words = holds[:, found.rows].all(axis=0) & bool(words)
    nearest = found.rows[np.argsort(-found.cosines)[:NEAREST]]
    is_unknown = ~(holds & allowed).any(axis=1) & (
        _closest_words(index, list(words.values()), nearest) < SYNONYM_COSINE
    )
    weights = shipped_public_usage().idf(terms)
    bar = LEAST_BEST_COSINE + UNKNOWN_WORDS_WEIGHT * weights[is_unknown].sum() / max(weights.sum(), 1)
    is_near = (found.cosines >= LEAST_COSINE) | (found.votes >= LEAST_VOTES)
    relevant: Mask = has_all_words | (found.votes >= DECISIVE_VOTES) | is_near & (found.cosines.max(initial=0) >= bar)
    return relevant


def _closest_words(index: ComponentIndex, words: list[str], rows: Ints) -> Floats:
    """For each word, find the cosine of the closest word that some components have."""
    table = shipped_static_vectors()
    pieces = np.unique(index.rows.lists(Components.pieces, rows).values)
    closest: Floats = (table.of_texts(words) @ unit(table.table[pieces].astype(np.float32)).T).max(axis=1, initial=0)
    return closest
