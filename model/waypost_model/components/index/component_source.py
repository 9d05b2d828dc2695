"""One source of components: a workspace folder, its catalog, or a library."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Ints
from waypost_model.components.index.rows import Components
from waypost_model.components.public_usage import shipped_public_usage
from waypost_model.index.index import Index


class Origin(StrEnum):
    WORKSPACE = auto()
    CATALOG = auto()
    LIBRARY = auto()


class Use(NamedTuple):
    """How one module of a build depends on a library."""

    module: Path
    is_direct: bool
    for_tests: bool


@dataclass(frozen=True)
class ComponentSource:
    """Two sources are equal if they hold the very same index."""

    origin: Origin
    label: str
    """What users see as a result's origin."""
    location: Path
    components: Index
    is_jdk: bool = False
    uses: frozenset[Use] = frozenset()
    """With none, all code may use it."""

    @cached_property
    def public_places(self) -> Ints:
        """Two rows: where each component, and its class, stands in the public usage, or -1."""
        if self.origin is not Origin.LIBRARY:
            return np.full((2, self.components.size), -1, np.int32)
        groups = [self.components.column(each) for each in (Components.group, Components.class_group)]
        return np.array([shipped_public_usage().places_of(each) for each in groups], np.int32)
