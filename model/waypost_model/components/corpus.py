"""Everything that a component query is answered from, at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from waypost_model.arrays import Mask
from waypost_model.components.extract.history_facets import HistoryFacets
from waypost_model.components.facets import bits_of, packed, tokens
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.component_source import ComponentSource, Origin
from waypost_model.components.index.rows import Components
from waypost_model.embedding.encoder import Encoder
from waypost_model.text import terms as t


@dataclass(frozen=True)
class ComponentCorpus:
    index: ComponentIndex = field(default_factory=ComponentIndex)
    histories: Mapping[Path, HistoryFacets] = field(default_factory=dict)
    """By workspace folder."""
    encoder: Encoder | None = None

    def history_of(self, source: ComponentSource) -> HistoryFacets | None:
        return self.histories.get(source.location) if source.origin is Origin.WORKSPACE else None

    def having(self, facets: Mapping[str, str]) -> Mask:
        rows = self.index.rows
        having = rows.live.copy()
        for name, value in facets.items():
            if bits := bits_of(name):
                holds = rows.column(Components.listed_facets) & bits == packed({name: value})[0]
            else:
                holds = np.zeros(rows.size, bool)
                holds[rows.hits(Components.FACET(t.keys(tokens({name: value})))).row] = True
            for number, source in enumerate(self.index.sources):
                if history := self.history_of(source):
                    holds |= (self.index.source_numbers == number) & np.isin(rows.owners, history.files(name, value))
            having &= holds
        return having
