"""Fitting the CBOW vectors of facet values, with the paper's 300 dimensions and window of 3."""

from collections.abc import Iterable, Mapping

from waypost_model.components.catalog.facet_vectors import DIMENSIONS, FacetVectors
from waypost_model.components.facets import tokens
from waypost_model.training.word2vec import gensim_models

FEWEST_ENTRIES = 20
WINDOW = 3


def fit_facet_vectors(
    rows: Iterable[Mapping[str, str]], start: FacetVectors | None = None, seed: int = 0
) -> FacetVectors:
    """Each component's facets are one sentence. With `start`, the fit goes on from those vectors."""
    sentences, known = [tokens(facets) for facets in rows], dict(start.by_token) if start else {}
    model = gensim_models().Word2Vec(
        sg=0, vector_size=DIMENSIONS, window=WINDOW, min_count=1, sample=0, workers=1, seed=seed
    )
    model.build_vocab(sentences)
    for token in known.keys() & model.wv.key_to_index.keys():
        model.wv[token] = known[token]
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    model.wv.fill_norms(force=True)
    return FacetVectors(known | {token: model.wv.get_vector(token, norm=True) for token in model.wv.index_to_key})
