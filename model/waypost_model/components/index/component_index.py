"""The components of all sources as one index, and which of them a caller may use."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Keys, Mask
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.index.component_source import ComponentSource, Origin, Use
from waypost_model.components.index.rows import Components, component_in
from waypost_model.embedding.static import differing_signs, shipped_static_vectors
from waypost_model.index.index import Index
from waypost_model.index.schema import NumberColumn
from waypost_model.index.segment import identity
from waypost_model.languages.declarations import Kind, Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.text import terms as t


class Where(StrEnum):
    """Where a search may be told to look."""

    WORKSPACE = auto()
    TESTS = auto()
    JDK = auto()
    LIBRARIES = auto()
    CATALOG = auto()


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
    """Rows are numbered through the sources, end to end."""

    sources: Sequence[ComponentSource] = ()
    modules: Collection[Path] = ()
    """The folders that have a classpath of their own."""

    @cached_property
    def rows(self) -> Index:
        return _joined([source.components for source in self.sources])

    @cached_property
    def source_numbers(self) -> Ints:
        return np.repeat(np.arange(len(self.sources), dtype=np.int16), self._sizes)

    @cached_property
    def is_curated(self) -> Mask:
        return self._where_source(lambda source: source.origin is Origin.CATALOG)

    @cached_property
    def is_library(self) -> Mask:
        return self._where_source(lambda source: source.origin is Origin.LIBRARY)

    @cached_property
    def is_jdk(self) -> Mask:
        return self._where_source(lambda source: source.is_jdk)

    @cached_property
    def is_own_test(self) -> Mask:
        is_test: Mask = (self.column(Components.is_test) > 0) & ~self.is_library & ~self.is_curated
        return is_test

    @cached_property
    def public_places(self) -> Ints:
        return np.concatenate([np.zeros((2, 0), np.int32), *(each.public_places for each in self.sources)], axis=1)

    def column(self, column: NumberColumn) -> Ints:
        return self.rows.column(column)

    def component(self, row: int) -> Component:
        return component_in(self.rows, row)

    def is_kind(self, kind: Kind) -> Mask:
        holds: Mask = self.column(Components.kind) == kind
        return holds

    def rough_cosines(self, vector: Floats) -> Floats:
        """Estimate the cosine of every component."""
        return shipped_static_vectors().cosine_by_differing_signs.take(differing_signs(self._sign_columns, vector))

    def vectors(self, rows: Ints) -> Floats:
        return shipped_static_vectors().of_pieces(self.rows.lists(Components.pieces, rows))

    def workspace_uses(self, keys: Keys | Ints) -> Ints:
        """Count the workspace's files that use each of some classes, methods or overloads."""
        return self._workspaces.frequencies(Components.USES(keys.astype(np.uint32)))

    def within(self, places: Collection[Where]) -> Mask:
        masks = {
            Where.WORKSPACE: ~(self.is_library | self.is_curated | self.is_own_test),
            Where.TESTS: self.is_own_test,
            Where.JDK: self.is_jdk,
            Where.LIBRARIES: self.is_library & ~self.is_jdk,
            Where.CATALOG: self.is_curated,
        }
        chosen: Mask = np.any([masks[place] for place in places], axis=0)
        return chosen

    def usable(self, caller: Caller | None, with_tests: bool = False) -> Mask:
        """Without a caller, this is what the main code of any module could use, given the right package."""
        with_tests |= bool(caller and is_test(caller.path))
        on_classpath = self._where_uses(caller, lambda use: with_tests or not use.for_tests)
        usable = self.rows.live & on_classpath & (with_tests | ~self.is_own_test)
        hidden = self._not_public
        visibility, package, class_name = (
            self.column(each)[hidden] for each in (Components.visibility, Components.package, Components.class_name)
        )
        if caller is None:
            usable[hidden] &= (visibility > Visibility.PRIVATE) | self.is_curated[hidden]
            return usable
        if caller.package:  # which cannot name anything of the default package
            usable &= (self.column(Components.package) != identity("")) | self.is_curated
        is_home = np.array([source.location == caller.root for source in self.sources])[self.source_numbers[hidden]]
        inherited = (visibility == Visibility.PROTECTED) & np.isin(class_name, t.keys(caller.supertypes))
        neighbour = (visibility > Visibility.PRIVATE) & (package == identity(caller.package))
        own = self.rows.owners[hidden] == identity(caller.path)
        usable[hidden] &= inherited | is_home & (neighbour | own)
        return usable

    def is_transitive(self, caller: Caller | None) -> Mask:
        return ~self._where_uses(caller, lambda use: use.is_direct)

    @cached_property
    def _sizes(self) -> Ints:
        return np.array([source.components.size for source in self.sources], np.int64)

    @cached_property
    def _workspaces(self) -> Index:
        return _joined([source.components for source in self.sources if source.origin is Origin.WORKSPACE])

    @cached_property
    def _sign_columns(self) -> Array:
        parts = [
            segment.list_column(Components.signs).values.reshape(len(segment), -1) for segment in self.rows.segments
        ]
        return np.concatenate([part.T for part in parts], axis=1) if parts else np.zeros((0, 0), np.uint64)

    @cached_property
    def _not_public(self) -> Ints:
        return np.flatnonzero(self.column(Components.visibility) < Visibility.PUBLIC)

    def _where_uses(self, caller: Caller | None, holds: Callable[[Use], bool]) -> Mask:
        """Only the uses of the caller's module count. For a caller outside all modules, any module's do."""
        above = (caller.root / caller.path).parents if caller else ()
        module = next((folder for folder in above if folder in self.modules), None)
        return self._where_source(
            lambda source: not source.uses or any(holds(use) for use in source.uses if module in (None, use.module))
        )

    def _where_source(self, holds: Callable[[ComponentSource], bool]) -> Mask:
        return np.repeat(np.array(list(map(holds, self.sources)), bool), self._sizes)


def _joined(indexes: Sequence[Index]) -> Index:
    live = np.concatenate([np.zeros(0, bool), *(index.live for index in indexes)])
    return Index(tuple(segment for index in indexes for segment in index.segments), live)
