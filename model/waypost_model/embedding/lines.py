"""DeepLoc's line embeddings: `V = (1/n) * sum(w * v)` with the rTF-IDuF weight `w = (log f + 1) * log(N / n)`.

They are derived from a file's indexed terms when they are needed. So they take no room in the cache, and they
cannot be out of date.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Ragged, bounds_of, find, followed_by
from waypost_model.embedding.words import WordVectors
from waypost_model.index.snapshot import Index
from waypost_model.index.sources import BODY

Rarity = Callable[[Keys], Floats]


@dataclass(frozen=True)
class Embedded:
    """Lines of some texts. A word that the shipped vectors lack has a meaning of its own in each text."""

    lines: Floats
    """A vector for each line; zeros where it has no terms."""
    own_words: Ragged
    """Of each text."""
    own_vectors: Floats

    def sums_of(self, terms: Keys, weights: Floats, words: WordVectors) -> Floats:
        """For each text, the weighted sum of some sorted terms' vectors, with that text's own words known too."""
        own_weights = followed_by(weights, 0)[find(terms, self.own_words.values)]
        return weights @ words.of(terms) + _sums(self.own_vectors * own_weights[:, None], self.own_words.bounds)


def embed_lines(lines: Ragged, words: WordVectors, rarity: Rarity) -> Floats:
    """A vector for each line of one text."""
    whole = Ragged(lines.values, np.array([0, len(lines.values)]))
    return embed_excerpts(lines, np.zeros(len(lines.sizes), np.int64), whole, words, rarity).lines


def embed_excerpts(lines: Ragged, sources: Ints, texts: Ragged, words: WordVectors, rarity: Rarity) -> Embedded:
    """`sources` says which of the texts each line is from; a word is counted in the whole of that."""
    owners, counted = lines.owners, np.sort(texts.owners << 32 | texts.values)
    cells, which = np.unique(sources.take(owners) << 32 | lines.values, return_inverse=True)
    terms, times = cells.astype(np.uint32), counted.searchsorted(cells, "right") - counted.searchsorted(cells)
    weights, vectors = ((np.log(times) + 1) * rarity(terms)).astype(np.float32), words.of(terms)
    shares = (weights.take(which) / lines.sizes.astype(np.float32).take(owners))[:, None]
    embedded = _sums(vectors.take(which, axis=0) * shares, lines.bounds)

    # A project's own word means what the lines around it mean.
    unknown = np.asarray(~vectors.any(axis=1))
    if len(places := np.flatnonzero(unknown[which])):
        np.add.at(vectors, which[places], embedded[owners[places]] * shares[places])
        vectors[unknown] = unit(vectors[unknown])
        np.add.at(embedded, owners[places], vectors[which[places]] * shares[places])
    own_bounds = bounds_of(np.bincount(cells[unknown] >> 32, minlength=len(texts.sizes)))
    return Embedded(embedded, Ragged(terms[unknown], own_bounds), vectors[unknown])


def rarity_in(files: Index) -> Rarity:
    """log(N / n) over the user's own files."""

    def rarity(terms: Keys) -> Floats:
        distinct, which = np.unique(terms, return_inverse=True)
        rarities: Floats = np.log((files.count + 1) / np.maximum(files.frequencies(BODY(distinct)), 1))
        return rarities[which]

    return rarity


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled


def _sums(rows: Floats, bounds: Ints) -> Floats:
    """Rather than a sparse product: importing scipy would be a third of a command's time."""
    sums, filled = np.zeros((len(bounds) - 1, rows.shape[1]), np.float32), np.flatnonzero(np.diff(bounds))
    sums[filled] = np.add.reduceat(rows, bounds[filled])
    return sums
