"""One source of components: a workspace folder, its catalog, or a library."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats
from waypost_model.components.index.rows import Components
from waypost_model.components.index.usage import Usage
from waypost_model.index.index import Index


class Origin(StrEnum):
    WORKSPACE = auto()
    CATALOG = auto()
    LIBRARY = auto()


class Popularity(NamedTuple):
    """For each component, the logarithm of one more than the number of files that use it, or that use its class."""

    calls: Floats
    classes: Floats


@dataclass(frozen=True)
class ComponentSource:
    """Two sources are equal if they hold the very same indexes."""

    origin: Origin
    label: str
    """What users see as a result's origin."""
    location: Path
    components: Index
    usage: Index | None = None
    for_tests: bool = False

    @cached_property
    def popularity(self) -> Popularity:
        """This counts the uses within a library. A workspace changes too often, so only its finalists are counted."""
        if self.origin is not Origin.LIBRARY or self.usage is None:
            return Popularity(np.zeros(self.components.size), np.zeros(self.components.size))
        columns = (self.components.column(each).astype(np.uint32) for each in (Components.call, Components.class_name))
        return Popularity(*(np.log1p(self.usage.frequencies(Usage.USES(keys))) for keys in columns))
