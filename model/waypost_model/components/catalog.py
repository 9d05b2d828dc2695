"""The catalog: the team's curated components, and exact look-up by facets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Ints
from waypost_model.components.facets import SEARCHABLE, tokens

_JAVA_LINE = re.compile(r"(?!\w+://)(.+\.java):(\d{1,9})(?::\d+)?")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    location: str
    """`path:line`, a path, or a URL."""
    facets: Mapping[str, str] = field(default_factory=dict)
    signature: str = ""
    summary: str = ""
    extras: Mapping[str, str] = field(default_factory=dict)
    """The team's own columns, by heading."""

    @property
    def java_line(self) -> tuple[str, int] | None:
        """Its path and line (from 0), if it is located in a Java file."""
        found = _JAVA_LINE.fullmatch(self.location)
        return (found[1], int(found[2]) - 1) if found else None


@dataclass(frozen=True)
class Catalog:
    entries: Sequence[Entry]

    def exact(self, facets: Mapping[str, str]) -> list[Entry]:
        """The entries that have every one of these values."""
        agree = np.ones(len(self.entries), bool)
        for name, token in zip(_in_order(facets), tokens(facets), strict=True):
            agree &= self.codes[name] == self.vocabulary.get(token, -1)
        return [self.entries[place] for place in np.flatnonzero(agree).tolist()]

    def nearest(self, facets: Mapping[str, str], count: int) -> list[Entry]:
        """Facet by facet, an equal value scores 1, and another value up to a half by its vector's cosine."""
        scores = np.zeros(len(self.entries))
        for name, token in zip(_in_order(facets), tokens(facets), strict=True):
            if (code := self.vocabulary.get(token)) is not None:
                likeness = (1 + self.vectors @ self.vectors[code]) / 4
                likeness[0], likeness[code] = 0, 1
                scores += likeness[self.codes[name]]
        return [self.entries[place] for place in np.argsort(-scores, kind="stable")[:count].tolist()]

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """A code for each value in use; 0 stands for unknown."""
        used = dict.fromkeys(token for row in self.sentences for token in row)
        return {token: code for code, token in enumerate(["", *used])}

    @cached_property
    def sentences(self) -> list[list[str]]:
        return [tokens(entry.facets) for entry in self.entries]

    @cached_property
    def codes(self) -> dict[str, Ints]:
        """By facet, each entry's code."""
        columns = {name: [0] * len(self.entries) for name in SEARCHABLE}
        for place, sentence in enumerate(self.sentences):
            for token in sentence:
                columns[token.partition("=")[0]][place] = self.vocabulary[token]
        return {name: np.array(column, np.int32) for name, column in columns.items()}

    @cached_property
    def vectors(self) -> Array:
        """Unit CBOW vectors of the values, by code: 300 dimensions and a window of 3, as in the paper."""
        vectors = np.zeros((len(self.vocabulary), 300), np.float32)
        if len(self.vocabulary) > 1:
            from gensim.models import Word2Vec

            model = Word2Vec(self.sentences, sg=0, vector_size=300, window=3, min_count=1, sample=0, workers=1)
            vectors[1:] = [model.wv.get_vector(token, norm=True) for token in list(self.vocabulary)[1:]]
        return vectors


def default_name(location: str) -> str:
    return location.rstrip("/").rpartition("/")[2] or location


def _in_order(facets: Mapping[str, str]) -> list[str]:
    return [name for name in SEARCHABLE if name in facets]
