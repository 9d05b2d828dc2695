"""DeepLoc's line embeddings: `V = (1/n) * sum(w * v)` with the rTF-IDuF weight `w = (log f + 1) * log(N / n)`.

They are derived from a file's indexed terms when they are needed. So they take no room in the cache, and they
cannot be out of date.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from waypost_model.arrays import Floats, Keys, Ragged, find
from waypost_model.embedding.words import WordVectors
from waypost_model.index.snapshot import Index
from waypost_model.index.sources import BODY

Rarity = Callable[[Keys], Floats]


@dataclass(frozen=True)
class EmbeddedText:
    lines: Floats
    """A vector for each line; zeros where it has no terms."""
    vocabulary: Keys
    term_vectors: Floats

    def vectors_of(self, terms: Keys, words: WordVectors) -> Floats:
        """Vectors of other text's terms, with this text's own words known too."""
        vectors, places = words.of(terms), find(self.vocabulary, terms)
        vectors[places >= 0] = self.term_vectors[places[places >= 0]]
        return vectors


def embed_lines(lines: Ragged, words: WordVectors, rarity: Rarity) -> EmbeddedText:
    vocabulary, which, times = np.unique(lines.values, return_inverse=True, return_counts=True)
    weights = ((np.log(times) + 1) * rarity(vocabulary)).astype(np.float32)
    sizes = lines.sizes
    shares = weights[which] / np.repeat(sizes.astype(np.float32), sizes)
    mixing = csr_array((shares, which, lines.bounds), shape=(len(sizes), len(vocabulary)))
    vectors = words.of(vocabulary)
    embedded = mixing @ vectors

    # A project's own word means what the lines around it mean.
    unknown = ~vectors.any(axis=1)
    if unknown.any():
        vectors[unknown] = unit((mixing.T @ embedded)[unknown])
        embedded = mixing @ vectors
    return EmbeddedText(embedded, vocabulary, vectors)


def rarity_in(files: Index) -> Rarity:
    """log(N / n) over the user's own files."""
    return lambda terms: np.log((files.count + 1) / np.maximum(files.frequencies(BODY(terms)), 1))


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled
