"""Looking entries up by their facets: exactly, or else by what is nearest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Ints
from waypost_model.components.catalog.facet_vectors import FacetVectors
from waypost_model.components.catalog.tracking import TrackedEntry
from waypost_model.components.facets import SEARCHABLE, tokens

_UNKNOWN_CODE = 0


@dataclass(frozen=True)
class Catalog:
    entries: Sequence[TrackedEntry] = ()

    def exact(self, facets: Mapping[str, str]) -> list[TrackedEntry]:
        """List the entries that have every one of these values, the missing ones last."""
        agree = np.ones(len(self.entries), bool)
        for token in tokens(facets):
            agree &= self._column(token) == self._codes.get(token, -1)
        return sorted((self.entries[place] for place in np.flatnonzero(agree).tolist()), key=lambda each: each.missing)

    def nearest(self, facets: Mapping[str, str], count: int, vectors: FacetVectors) -> list[TrackedEntry]:
        """Facet by facet, an equal value scores 1, and another value up to a half by its vector's cosine."""
        scores, in_use, asked = np.zeros(len(self.entries)), vectors.of(list(self._codes)), tokens(facets)
        for token, vector in zip(asked, vectors.of(asked), strict=True):
            similarity = (1 + in_use @ vector) / 4
            similarity[_UNKNOWN_CODE] = 0
            if token in self._codes:
                similarity[self._codes[token]] = 1
            scores += similarity[self._column(token)]
        return [self.entries[place] for place in np.argsort(-scores, kind="stable")[:count].tolist()]

    def _column(self, token: str) -> Ints:
        return self._columns[token.partition("=")[0]]

    @cached_property
    def _tokens(self) -> list[list[str]]:
        return [tokens(each.entry.facets) for each in self.entries]

    @cached_property
    def _codes(self) -> dict[str, int]:
        """A number for each `name=value` in use."""
        used = dict.fromkeys(token for row in self._tokens for token in row)
        return {token: code for code, token in enumerate(["", *used])}

    @cached_property
    def _columns(self) -> dict[str, Ints]:
        """For each facet, the code of each entry's value."""
        columns = {name: [_UNKNOWN_CODE] * len(self.entries) for name in SEARCHABLE}
        for place, row in enumerate(self._tokens):
            for token in row:
                columns[token.partition("=")[0]][place] = self._codes[token]
        return {name: np.array(column, np.int32) for name, column in columns.items()}
