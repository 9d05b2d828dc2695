"""Everything that a component query is answered from, at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask, followed_by
from waypost_model.components.extract.history_facets import HistoryFacets
from waypost_model.components.facets import tokens
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.index.vector_store import VectorStore
from waypost_model.embedding.encoder import Encoder
from waypost_model.text import terms as t


@dataclass(frozen=True)
class ComponentCorpus:
    """`vectors` and `histories` have an item for each of the index's sources."""

    index: ComponentIndex = field(default_factory=ComponentIndex)
    vectors: Sequence[VectorStore] = ()
    histories: Sequence[HistoryFacets | None] = ()
    encoder: Encoder | None = None

    @cached_property
    def has_vector(self) -> Mask:
        return self._vector_rows >= 0

    def rough_cosines(self, query: Floats) -> Floats:
        """Estimate the cosine of every component. It is 0 for one that has no vector yet."""
        parts = zip(self.vectors, self._vector_rows_by_source, strict=True)
        return np.concatenate(
            [np.zeros(0), *(followed_by(store.rough_cosines(query), 0)[rows] for store, rows in parts)]
        )

    def cosines(self, query: Floats, rows: Ints) -> Floats:
        cosines, sources = np.zeros(len(rows)), self.index.source_numbers[rows]
        for number in np.unique(sources).tolist():
            here = sources == number
            cosines[here] = self.vectors[number].cosines(query, self._vector_rows[rows[here]])
        return cosines

    def having(self, facets: Mapping[str, str]) -> Mask:
        rows = self.index.rows
        having = rows.live.copy()
        for name, value in facets.items():
            holds = np.zeros(rows.size, bool)
            holds[rows.hits(Components.FACET(t.keys(tokens({name: value})))).row] = True
            for number, history in enumerate(self.histories):
                if history:
                    holds |= (self.index.source_numbers == number) & np.isin(rows.owners, history.files(name, value))
            having &= holds
        return having

    @cached_property
    def _vector_rows_by_source(self) -> list[Ints]:
        return [store.rows_of(s.components) for store, s in zip(self.vectors, self.index.sources, strict=True)]

    @cached_property
    def _vector_rows(self) -> Ints:
        return np.concatenate([np.zeros(0, np.int64), *self._vector_rows_by_source])
