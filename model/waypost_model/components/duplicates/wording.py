"""Comparing two texts word by word, which catches the one word that a single vector would average away."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from waypost_model.arrays import Floats
from waypost_model.embedding.lines import unit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.text.terms import split_identifier

# Opposites occur in the same contexts, so their vectors are close.
_OPPOSITES = """
    add/remove after/before ascending/descending begin/end ceil/floor close/open compress/decompress decode/encode
    decrypt/encrypt deserialize/serialize down/up end/start ends/starts first/last get/set greater/less high/low
    input/output leading/trailing left/right load/save lower/upper max/min maximum/minimum next/previous
    prefix/suffix read/write
"""
_SIDES = [frozenset(pair.split("/")) for pair in _OPPOSITES.split()]
_NEGATIONS = frozenset({"not", "no", "non", "none"})


def coverage(covered: Sequence[str], covering: Sequence[str]) -> tuple[Floats, Floats]:
    """Say how close the words of a text come to some word of another: on average, and for the one that is worst off.

    One of the two lists has a single text, which is compared with each of the other list's. Weightier words count more.
    """
    table = shipped_static_vectors()
    wanted, offered = (table.pieces_of(f"{text} a" for text in texts) for texts in (covered, covering))
    (wanted_rows, which_wanted), (offered_rows, which_offered) = (
        np.unique(each.values, return_inverse=True) for each in (wanted, offered)
    )
    vectors = table.table[wanted_rows].astype(np.float32)
    cosines = (unit(vectors) @ unit(table.table[offered_rows].astype(np.float32)).T)[:, which_offered]
    nearest = np.maximum.reduceat(cosines, offered.bounds[:-1], axis=1)[which_wanted]
    weights = (np.linalg.norm(vectors, axis=1)[which_wanted] / table.typical_length)[:, None]
    means = np.add.reduceat(nearest * weights, wanted.bounds[:-1]) / np.add.reduceat(weights, wanted.bounds[:-1])
    least = 1 - np.maximum.reduceat((1 - nearest) * np.minimum(weights, 1), wanted.bounds[:-1])
    return means.ravel(), least.ravel()


def is_opposite(one: str, other: str) -> bool:
    """`isBlank` and `isNotBlank` are, and so are `escape` and `unescape`, and `hexToBytes` and `bytesToHex`."""
    (words, ends), (other_words, other_ends) = _words_of(one), _words_of(other)
    only_here, only_there = words - other_words, other_words - words
    return (
        words.isdisjoint(_NEGATIONS) != other_words.isdisjoint(_NEGATIONS)
        or any(f"un{word}" in only_there for word in only_here)
        or any(f"un{word}" in only_here for word in only_there)
        or any(side & only_here and side & only_there for side in _SIDES)
        or (ends != other_ends and bool(ends) and ends == other_ends[::-1])
    )


@lru_cache(maxsize=10_000)
def _words_of(name: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """Return its words, and the two around a `to`."""
    words = split_identifier(name)
    ends = [(words[i - 1], words[i + 1]) for i in range(1, len(words) - 1) if words[i] == "to"]
    return frozenset(words), ends[0] if ends else ()
