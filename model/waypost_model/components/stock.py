"""All shelves as one: what a caller may use of them, and the best matches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Keys, Mask, followed_by
from waypost_model.components.component import Component, Visibility
from waypost_model.components.extraction import Extract
from waypost_model.components.facets import tokens
from waypost_model.components.rows import FACET, USES, component_in
from waypost_model.components.shelf import CATALOG, Shelf
from waypost_model.index.segment import identity
from waypost_model.index.snapshot import Index
from waypost_model.java.declarations import Kind
from waypost_model.java.paths import is_test
from waypost_model.text import terms as t


@dataclass(frozen=True, slots=True)
class Caller:
    """The file from which a component would be called."""

    root: Path
    path: str
    package: str
    supertypes: Sequence[str] = ()

    def inheriting(self, given: Extract | None) -> "Caller":
        """As a caller inside the class of `given`, which may use what its supertypes protect."""
        return replace(self, supertypes=given.component.supertypes) if given else self


@dataclass(frozen=True, slots=True)
class Match:
    shelf: Shelf
    component: Component
    score: float
    uses: int
    """How many of the workspace's files use it."""
    library_uses: int

    @property
    def facets(self) -> dict[str, str]:
        from_history = self.shelf.history.of(self.component.path) if self.shelf.history else {}
        return from_history | self.component.facets


@dataclass(frozen=True, eq=False)
class Stock:
    """Rows are numbered through the shelves, end to end."""

    shelves: Sequence[Shelf]

    def restocked(self, shelves: Sequence[Shelf]) -> "Stock":
        """While vectors arrive, batch after batch, all that does not depend on them is kept."""
        stock = Stock(shelves)
        if [shelf.contents for shelf in shelves] == [shelf.contents for shelf in self.shelves]:
            kept = vars(self).copy()
            vars(stock).update((name, kept[name]) for name in kept.keys() - {"shelves", "meaning_rows"})
        return stock

    @cached_property
    def index(self) -> Index:
        indexes = [shelf.components for shelf in self.shelves]
        live = np.concatenate([np.zeros(0, bool), *(index.live for index in indexes)])
        return Index(tuple(segment for index in indexes for segment in index.segments), live)

    @cached_property
    def shelf_numbers(self) -> Ints:
        return np.repeat(np.arange(len(self.shelves)), [shelf.components.size for shelf in self.shelves])

    @cached_property
    def is_curated(self) -> Mask:
        return self._on_shelves(lambda shelf: shelf.origin == CATALOG)

    @cached_property
    def is_library(self) -> Mask:
        return self._on_shelves(lambda shelf: shelf.is_library)

    @cached_property
    def meaning_rows(self) -> Ints:
        return _joined([shelf.meaning_rows for shelf in self.shelves])

    @cached_property
    def popularity(self) -> tuple[Floats, Floats]:
        return _joined([s.popularity[0] for s in self.shelves]), _joined([s.popularity[1] for s in self.shelves])

    def rough_cosines(self, query: Floats) -> Floats:
        parts = [followed_by(s.meanings.rough_cosines(query), 0)[s.meaning_rows] for s in self.shelves]
        return _joined(parts)

    def cosines(self, query: Floats, rows: Ints) -> Floats:
        cosines = np.zeros(len(rows))
        for number in np.unique(self.shelf_numbers[rows]).tolist():
            here = self.shelf_numbers[rows] == number
            cosines[here] = self.shelves[number].meanings.cosines(query, self.meaning_rows[rows[here]])
        return cosines

    def workspace_uses(self, column: str, rows: Ints) -> Ints:
        keys: Keys = USES(self.index.column(column)[rows].astype(np.uint32))
        counts = (shelf.usage.frequencies(keys) for shelf in self.shelves if not shelf.is_library)
        return sum(counts, np.zeros(len(rows), np.int64))

    def usable(self, caller: Caller | None) -> Mask:
        """Without a caller: what any main code could use, given the right package."""
        if caller is None:
            return self._usable_from_main_code
        column, hidden = self.index.column, self._not_public
        visibility = column("visibility")[hidden]
        is_home = self._on_shelves(lambda shelf: shelf.location == caller.root)[hidden]
        inherited = (visibility == Visibility.PROTECTED) & np.isin(column("class")[hidden], t.keys(caller.supertypes))
        neighbour = (visibility > Visibility.PRIVATE) & (column("package")[hidden] == identity(caller.package))
        own = self.index.owners[hidden] == identity(caller.path)
        usable = (self.index.live if is_test(caller.path) else self._fit_for_main_code).copy()
        usable[hidden] &= inherited | is_home & (neighbour | own)
        return usable

    def having(self, facets: Mapping[str, str]) -> Mask:
        having = self.index.live.copy()
        for name, value in facets.items():
            holds = np.zeros(self.index.size, bool)
            holds[self.index.hits(FACET(t.keys(tokens({name: value})))).row] = True
            for number, shelf in enumerate(self.shelves):
                if shelf.history:
                    files = shelf.history.files(name, value)
                    holds |= (self.shelf_numbers == number) & np.isin(self.index.owners, files)
            having &= holds
        return having

    def matches(self, rows: Ints, scores: Floats, limit: int) -> list[Match]:
        """The best rows, with overloads as one entry; a curated entry stands in for its method."""
        group, chosen = self.index.column("group"), dict[int, int]()
        order = np.lexsort((self.index.owners[rows], self.index.column("arity")[rows], group[rows], -scores.round(6)))
        for place in order.tolist():
            chosen.setdefault(int(group[rows[place]]), place)
            if len(chosen) == limit:
                break
        places = np.array(list(chosen.values()), np.int64)
        curated = {int(group[row]): row for row in rows[order][self.is_curated[rows[order]]][::-1].tolist()}
        shown = [curated.get(key, int(rows[place])) for key, place in chosen.items()]
        uses = self.workspace_uses("call", rows[places]).tolist()
        return [
            Match(
                self.shelves[self.shelf_numbers[row]],
                component_in(self.index, row),
                score,
                count,
                self._library_uses(row),
            )
            for row, score, count in zip(shown, scores[places].tolist(), uses, strict=True)
        ]

    def kinds_are(self, kind: Kind) -> Mask:
        are: Mask = self.index.column("kind") == kind
        return are

    @cached_property
    def _not_public(self) -> Ints:
        return np.flatnonzero(self.index.column("visibility") < Visibility.PUBLIC)

    @cached_property
    def _fit_for_main_code(self) -> Mask:
        is_main = (self.index.column("is_test") == 0) | self.is_library | self.is_curated
        fit: Mask = self.index.live & is_main & ~self._on_shelves(lambda shelf: shelf.for_tests)
        return fit

    @cached_property
    def _usable_from_main_code(self) -> Mask:
        return self._fit_for_main_code & (self.index.column("visibility") > Visibility.PRIVATE)

    def _on_shelves(self, holds: Callable[[Shelf], bool]) -> Mask:
        parts = (np.full(shelf.components.size, holds(shelf)) for shelf in self.shelves)
        return np.concatenate([np.zeros(0, bool), *parts])

    def _library_uses(self, row: int) -> int:
        return round(float(np.expm1(self.popularity[0][row])))


def _joined(parts: list[Array]) -> Array:
    return np.concatenate(parts) if parts else np.zeros(0)
