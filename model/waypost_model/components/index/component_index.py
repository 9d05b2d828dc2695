"""The components of all sources as one index, and which of them a caller may use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from waypost_model.arrays import Ints, Mask
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.index.component_source import ComponentSource, Origin, Popularity
from waypost_model.components.index.rows import Components, component_in
from waypost_model.components.index.usage import Usage
from waypost_model.index.index import Index
from waypost_model.index.schema import NumberColumn
from waypost_model.index.segment import identity
from waypost_model.languages.declarations import Kind, Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.text import terms as t


@dataclass(frozen=True, slots=True)
class Caller:
    """The file from which a component would be called."""

    root: Path
    path: str
    package: str
    supertypes: Sequence[str] = ()

    def inside(self, given: ParsedComponent | None) -> "Caller":
        """A caller inside the class of `given` may also use the protected members of its supertypes."""
        return replace(self, supertypes=given.component.supertypes) if given else self


@dataclass(frozen=True, eq=False)
class ComponentIndex:
    """Rows are numbered through the sources, end to end. It has no vectors, so it stays valid while those arrive."""

    sources: Sequence[ComponentSource] = ()

    @cached_property
    def rows(self) -> Index:
        indexes = [source.components for source in self.sources]
        live = np.concatenate([np.zeros(0, bool), *(index.live for index in indexes)])
        return Index(tuple(segment for index in indexes for segment in index.segments), live)

    @cached_property
    def source_numbers(self) -> Ints:
        return np.repeat(np.arange(len(self.sources)), [source.components.size for source in self.sources])

    @cached_property
    def is_curated(self) -> Mask:
        return self._where_source(lambda source: source.origin is Origin.CATALOG)

    @cached_property
    def is_library(self) -> Mask:
        return self._where_source(lambda source: source.origin is Origin.LIBRARY)

    @cached_property
    def popularity(self) -> Popularity:
        parts = [Popularity(np.zeros(0), np.zeros(0)), *(source.popularity for source in self.sources)]
        return Popularity(*map(np.concatenate, zip(*parts, strict=True)))

    def column(self, column: NumberColumn) -> Ints:
        return self.rows.column(column)

    def component(self, row: int) -> Component:
        return component_in(self.rows, row)

    def is_kind(self, kind: Kind) -> Mask:
        holds: Mask = self.column(Components.kind) == kind
        return holds

    def workspace_uses(self, column: NumberColumn, rows: Ints) -> Ints:
        """Count the workspace's files that use each row's `Components.call` or `Components.class_name`."""
        keys = Usage.USES(self.column(column)[rows].astype(np.uint32))
        counts = (s.usage.frequencies(keys) for s in self.sources if s.usage and s.origin is Origin.WORKSPACE)
        return sum(counts, np.zeros(len(rows), np.int64))

    def usable(self, caller: Caller | None) -> Mask:
        """Without a caller, this is what any main code could use, given the right package."""
        if caller is None:
            return self._usable_from_main_code
        hidden = self._not_public
        visibility, package, class_name = (
            self.column(each)[hidden] for each in (Components.visibility, Components.package, Components.class_name)
        )
        is_home = self._where_source(lambda source: source.location == caller.root)[hidden]
        inherited = (visibility == Visibility.PROTECTED) & np.isin(class_name, t.keys(caller.supertypes))
        neighbour = (visibility > Visibility.PRIVATE) & (package == identity(caller.package))
        own = self.rows.owners[hidden] == identity(caller.path)
        usable = (self.rows.live if is_test(caller.path) else self._fit_for_main_code).copy()
        usable[hidden] &= inherited | is_home & (neighbour | own)
        return usable

    @cached_property
    def _not_public(self) -> Ints:
        return np.flatnonzero(self.column(Components.visibility) < Visibility.PUBLIC)

    @cached_property
    def _fit_for_main_code(self) -> Mask:
        is_main = (self.column(Components.is_test) == 0) | self.is_library | self.is_curated
        fit: Mask = self.rows.live & is_main & ~self._where_source(lambda source: source.for_tests)
        return fit

    @cached_property
    def _usable_from_main_code(self) -> Mask:
        return self._fit_for_main_code & (self.column(Components.visibility) > Visibility.PRIVATE)

    def _where_source(self, holds: Callable[[ComponentSource], bool]) -> Mask:
        parts = (np.full(source.components.size, holds(source)) for source in self.sources)
        return np.concatenate([np.zeros(0, bool), *parts])
