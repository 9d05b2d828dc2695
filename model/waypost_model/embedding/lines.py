"""DeepLoc's line embeddings: `V = (1/n) * sum(w * v)` with the rTF-IDuF weight `w = (log f + 1) * log(N / n)`.

They are derived from a file's indexed terms when they are needed. So they take no room in the cache, and they
cannot be out of date.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Ragged, find, tally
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


def embed_lines(lines: Ragged, words: WordVectors, rarity: Rarity, only: Ints | None = None) -> EmbeddedText:
    """With `only`, just those lines are embedded; words are still counted in all."""
    counted, times = tally(lines.values)
    lines = lines if only is None else lines.take(only)
    vocabulary, which = np.unique(lines.values, return_inverse=True)
    weights = ((np.log(times[counted.searchsorted(vocabulary)]) + 1) * rarity(vocabulary)).astype(np.float32)
    sizes, vectors = lines.sizes, words.of(vocabulary)
    shares = (weights[which] / np.repeat(sizes.astype(np.float32), sizes))[:, None]
    embedded = _sums(vectors[which] * shares, lines.bounds)

    # A project's own word means what the lines around it mean.
    unknown = np.count_nonzero(vectors, axis=1) == 0
    if len(places := np.flatnonzero(unknown[which])):
        owners = lines.owners[places]
        np.add.at(vectors, which[places], embedded[owners] * shares[places])
        vectors[unknown] = unit(vectors[unknown])
        np.add.at(embedded, owners, vectors[which[places]] * shares[places])
    return EmbeddedText(embedded, vocabulary, vectors)


def rarity_in(files: Index, terms: Keys) -> Rarity:
    """log(N / n) over the user's own files, for any of `terms`."""
    distinct, _ = tally(terms)
    rarity = np.log((files.count + 1) / np.maximum(files.frequencies(BODY(distinct)), 1))
    return lambda asked: rarity[distinct.searchsorted(asked)]


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled


def _sums(rows: Floats, bounds: Ints) -> Floats:
    """Rather than a sparse product: importing scipy would be a third of a command's time."""
    sums, filled = np.zeros((len(bounds) - 1, rows.shape[1]), np.float32), np.flatnonzero(np.diff(bounds))
    sums[filled] = np.add.reduceat(rows, bounds[filled])
    return sums
