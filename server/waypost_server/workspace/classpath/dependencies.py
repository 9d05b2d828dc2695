"""What Maven and Gradle have in common: dependencies as they are declared, and a classpath as it is resolved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import msgspec

Name = tuple[str, str]
"""A group and an artifact."""


class Scope(Enum):
    COMPILE = auto()
    """Main code sees it, and so does whatever depends on that code."""
    PROVIDED = auto()
    """Main code sees it. This is also Gradle's `implementation`."""
    RUNTIME = auto()
    """Only tests see it, but it is passed on."""
    TEST = auto()


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str = ""
    scope: Scope | None = None
    """None leaves it to dependency management."""
    suffix: str = ".jar"
    """What follows the version in its file's name. It is empty where there is no code to read."""
    is_optional: bool = False
    exclusions: frozenset[Name] = frozenset()
    """Either part of a name may be `*`."""

    @property
    def name(self) -> Name:
        return self.group, self.artifact

    @property
    def key(self) -> tuple[str, str, str]:
        """A classpath has one version for each key."""
        return self.group, self.artifact, self.suffix if self.suffix.startswith("-") else ""

    def __str__(self) -> str:
        return ":".join(filter(None, [self.group, self.artifact, self.version]))


@dataclass(frozen=True)
class Module:
    """A project of the build."""

    folder: str
    dependencies: Sequence[Dependency]
    managed: Mapping[Name, Dependency] = field(default_factory=dict)
    """These replace the version, and any scope, of a transitive dependency."""
    least_versions: Mapping[Name, str] = field(default_factory=dict)
    """Gradle's platforms and constraints."""
    files: Sequence[str] = ()
    """Jars in the repository itself."""
    problems: Mapping[str, str] = field(default_factory=dict)
    """Why a parent, a BOM or a declaration could not be read."""


class Jar(msgspec.Struct, frozen=True, array_like=True):
    path: str
    """Its sources, if those are on disk."""
    is_direct: bool
    for_tests: bool


class Classpath(msgspec.Struct):
    folder: str
    """The module's, from the root."""
    jars: list[Jar]
    unresolved: dict[str, str]
    """The reason for each dependency that is left out."""
    command: str
    """This would fetch what is not on disk."""


NOT_ON_DISK = "not on disk"
UNKNOWN_VERSION = "its version is not known"
