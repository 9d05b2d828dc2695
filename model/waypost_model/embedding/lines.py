"""DeepLoc's line embeddings: `V = (1/n) * sum(w * v)` with the rTF-IDuF weight `w = (log f + 1) * log(N / n)`.

They are derived from a file's indexed terms when they are needed. So they take no room in the cache, and they
cannot be out of date.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Ragged, bounds_of, find, followed_by
from waypost_model.embedding.words import WordVectors
from waypost_model.index.files import Files
from waypost_model.index.index import Index
from waypost_model.pairs import number_pairs, occurrences_among

MOST_TERMS_IN_LINE = 1000
"""Each term takes a whole vector while it is summed, so a line of embedded data must not be read to its end."""

Idf = Callable[[Keys], Floats]


@dataclass(frozen=True)
class Embedded:
    """Lines of some texts. A word that the shipped vectors lack has a meaning of its own in each text."""

    lines: Floats
    """A vector for each line; zeros where it has no terms."""
    own_words: Ragged
    """The terms of each text that the shipped vectors lack. `own_vectors` has a row for each."""
    own_vectors: Floats

    def sums_of(self, terms: Keys, weights: Floats, words: WordVectors) -> Floats:
        """For each text, the weighted sum of some sorted terms' vectors, with that text's own words known too."""
        own_weights = followed_by(weights, 0)[find(terms, self.own_words.values)]
        return weights @ words.of(terms) + _sums(self.own_vectors * own_weights[:, None], self.own_words.bounds)


def embed_lines(lines: Ragged, words: WordVectors, idf: Idf) -> Floats:
    """A vector for each line of one text."""
    whole = Ragged(lines.values, np.array([0, len(lines.values)]))
    return embed_excerpts(lines, np.zeros(len(lines.sizes), np.int64), whole, words, idf).lines


def embed_excerpts(lines: Ragged, sources: Ints, texts: Ragged, words: WordVectors, idf: Idf) -> Embedded:
    """`sources` says which of the texts each line is from; a word is counted in the whole of that."""
    lines = lines.truncated(MOST_TERMS_IN_LINE)
    owners = lines.owners
    text_of_term, distinct, which = number_pairs(sources.take(owners), lines.values)
    terms, times = distinct.astype(np.uint32), occurrences_among(text_of_term, distinct, texts.owners, texts.values)
    weights, vectors = ((np.log(times) + 1) * idf(terms)).astype(np.float32), words.of(terms)
    shares = (weights.take(which) / lines.sizes.astype(np.float32).take(owners))[:, None]
    embedded = _sums(vectors.take(which, axis=0) * shares, lines.bounds)

    # A project's own word means what the lines around it mean.
    unknown = np.asarray(~vectors.any(axis=1))
    if len(places := np.flatnonzero(unknown[which])):
        np.add.at(vectors, which[places], embedded[owners[places]] * shares[places])
        vectors[unknown] = unit(vectors[unknown])
        np.add.at(embedded, owners[places], vectors[which[places]] * shares[places])
    own_bounds = bounds_of(np.bincount(text_of_term[unknown], minlength=len(texts.sizes)))
    return Embedded(embedded, Ragged(terms[unknown], own_bounds), vectors[unknown])


def idf_in(files: Index) -> Idf:
    """log(N / n) over the user's own files."""

    def idf(terms: Keys) -> Floats:
        distinct, which = np.unique(terms, return_inverse=True)
        idfs: Floats = np.log((files.count + 1) / np.maximum(files.frequencies(Files.BODY(distinct)), 1))
        return idfs[which]

    return idf


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled


def _sums(rows: Floats, bounds: Ints) -> Floats:
    """Rather than a sparse product: importing scipy would be a third of a command's time."""
    sums, filled = np.zeros((len(bounds) - 1, rows.shape[1]), np.float32), np.flatnonzero(np.diff(bounds))
    sums[filled] = np.add.reduceat(rows, bounds[filled])
    return sums
