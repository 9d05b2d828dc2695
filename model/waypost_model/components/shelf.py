"""The components of one origin: a workspace folder, its catalog, or a library."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.components.history_facets import HistoryFacets
from waypost_model.components.meanings import Meanings
from waypost_model.components.rows import USES
from waypost_model.index.snapshot import Index

WORKSPACE = "workspace"
CATALOG = "catalog"


@dataclass(frozen=True, eq=False)
class Shelf:
    origin: str
    """`workspace`, `catalog`, or a library's label."""
    location: Path
    components: Index
    usage: Index = field(default_factory=Index)
    meanings: Meanings = field(default_factory=Meanings)
    history: HistoryFacets | None = None
    for_tests: bool = False

    def holds_the_same_as(self, other: "Shelf") -> bool:
        """Then this one can stay, with all that it has worked out."""
        pasts = [shelf.history and shelf.history.past for shelf in (self, other)]
        return self.contents == other.contents and self.meanings is other.meanings and pasts[0] is pasts[1]

    @property
    def contents(self) -> tuple[object, ...]:
        """All but its vectors and its history."""
        return self.origin, self.location, self.components, self.usage, self.for_tests

    @property
    def is_library(self) -> bool:
        return self.origin not in (WORKSPACE, CATALOG)

    @cached_property
    def meaning_rows(self) -> Ints:
        return self.meanings.places(self.components)

    @cached_property
    def popularity(self) -> tuple[Floats, Floats]:
        """Within a library, the log of how many files use each component and its class.

        A workspace changes too often to count all of it; its usage is counted for the finalists alone.
        """
        if not self.is_library:
            return (np.zeros(self.components.size),) * 2
        calls, classes = (self.components.column(name).astype(np.uint32) for name in ("call", "class"))
        return np.log1p(self.usage.frequencies(USES(calls))), np.log1p(self.usage.frequencies(USES(classes)))
