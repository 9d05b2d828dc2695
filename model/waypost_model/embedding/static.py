"""Static vectors: a text's vector is the sum of a row for each word piece. They stand in for the sentence encoder's."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Ragged, find
from waypost_model.embedding.lines import unit
from waypost_model.pairs import count_pairs
from waypost_model.text.terms import WordMemo, split_identifier

SHIPPED_STATIC_VECTORS = Path(__file__).parents[1] / "weights" / "static.npz"
MOST_PIECES = 48
CONTINUATION = "##"
"""A piece that is not the start of a word has this before it."""


class Vocabulary:
    """Splits identifiers into words, and an unknown word into the longest pieces that are known, as WordPiece does."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._numbers = dict(zip(pieces, range(1, len(pieces) + 1), strict=True))
        self._memo = WordMemo(lambda word: [n for part in split_identifier(word) for n in self._split(part)])

    def pieces_of(self, texts: Iterable[str]) -> Ragged:
        """Pieces are numbered from 1."""
        return self._memo.of_each(texts).truncated(MOST_PIECES)

    def _split(self, word: str) -> list[int]:
        numbers, mark = [], ""
        while word:
            end = next((end for end in range(len(word), 0, -1) if mark + word[:end] in self._numbers), 0)
            if not end:
                return []
            numbers.append(self._numbers[mark + word[:end]])
            word, mark = word[end:], CONTINUATION
        return numbers


@dataclass(frozen=True, eq=False)
class StaticVectors:
    vocabulary: Vocabulary
    table: Array
    """A row of small integers for each piece, after a row of zeros."""
    projection: Floats
    """This takes a vector of the sentence encoder into the table's space."""
    code_tokens: Array
    """The sorted `code_tokens` that `code_table` has a row for. Its last row is zeros."""
    code_table: Array
    """A body's rows sum to a vector near that of its description."""

    def pieces_of(self, texts: Iterable[str]) -> Ragged:
        return self.vocabulary.pieces_of(texts)

    def sums(self, pieces: Ragged) -> Array:
        return _sums(self.table, pieces)

    def of_pieces(self, pieces: Ragged) -> Floats:
        return unit(self.sums(pieces).astype(np.float32))

    def of_texts(self, texts: Iterable[str]) -> Floats:
        """Return a unit vector for each text, or zeros if it has no known word."""
        return self.of_pieces(self.pieces_of(texts))

    def of_code(self, tokens: Ragged) -> Floats:
        """Each distinct token of a body counts once."""
        owners, distinct, _ = count_pairs(tokens.owners, tokens.values)
        rows = Ragged(find(self.code_tokens, distinct), owners.searchsorted(np.arange(len(tokens.bounds))))
        return unit(_sums(self.code_table, rows).astype(np.float32))

    def projected(self, encoded: Floats) -> Floats:
        return unit(encoded @ self.projection)

    @cached_property
    def typical_length(self) -> float:
        """Weighty words have rows about this long, and stop words far shorter ones."""
        return float(np.median(np.linalg.norm(self.table[::100].astype(np.float32), axis=1)))

    @cached_property
    def cosine_by_differing_signs(self) -> Floats:
        dimensions = self.table.shape[1]
        return np.cos(np.linspace(0, np.pi, dimensions + 1), dtype=np.float32)


@cache
def shipped_static_vectors() -> StaticVectors:
    with np.load(SHIPPED_STATIC_VECTORS, allow_pickle=False) as arrays:
        vocabulary = Vocabulary(arrays["pieces"].tobytes().decode().split())
        projection = arrays["projection"].astype(np.float32)
        return StaticVectors(vocabulary, arrays["table"], projection, arrays["code_tokens"], arrays["code_table"])


@cache
def static_vectors_version() -> str:
    records = json.loads(SHIPPED_STATIC_VECTORS.with_name("sources.json").read_bytes())
    return str(records[SHIPPED_STATIC_VECTORS.name]["sha256"][:16])


def signs_of(vectors: Array) -> Array:
    """The signs alone estimate a cosine well enough to choose candidates, and are compared 64 at a time."""
    return np.packbits(vectors > 0, axis=-1).view(np.uint64)


def differing_signs(sign_columns: Array, query: Floats) -> Ints:
    """`sign_columns` is the transpose of many vectors' signs."""
    differing = np.zeros(sign_columns.shape[1], np.uint16)
    for column, word in zip(sign_columns, signs_of(query), strict=False):
        differing += np.bitwise_count(column ^ word)
    return differing


def _sums(table: Array, rows: Ragged) -> Array:
    """With the longest lists first, each step adds to a prefix. That is several times quicker than `reduceat`."""
    order = np.argsort(-rows.sizes, kind="stable")
    starts, sizes = rows.bounds.take(order), rows.sizes.take(order)
    ordered = np.zeros((len(order), table.shape[1]), np.int16)
    for place, count in enumerate(np.searchsorted(-sizes, -np.arange(sizes.max(initial=0))).tolist()):
        ordered[:count] += table.take(rows.values.take(starts[:count] + place), axis=0)
    sums = np.empty_like(ordered)
    sums[order] = ordered
    return sums
