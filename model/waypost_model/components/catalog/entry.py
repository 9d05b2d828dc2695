"""An entry of the catalog, and the anchor by which it identifies its code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from waypost_model.languages import has_components

_URL = re.compile(r"[A-Za-z][\w+.-]+://")
_PATH_AND_LINE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?", re.DOTALL)
_ANCHOR = re.compile(r"(?:^| )// ([\w$.]+)(?:\(([^()]*)\))?(?: #([0-9a-f]+))?$")


class Place(NamedTuple):
    path: str
    line: int | None
    """Counted from 0."""

    @classmethod
    def of(cls, location: str) -> Self | None:
        """Read `path` or `path:line`. A URL is no place."""
        if _URL.match(location):
            return None
        found = _PATH_AND_LINE.fullmatch(location)
        return cls(found[1], max(int(found[2]) - 1, 0)) if found else cls(location, None)

    @property
    def is_in_code(self) -> bool:
        return self.line is not None and has_components(self.path)

    def __str__(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line + 1}"


@dataclass(frozen=True, slots=True)
class Anchor:
    """Identifies a declaration. It is written as `// shop.Coupon.isExpired(LocalDate) #3fa9c1d2e4`."""

    name: str
    parameter_types: tuple[str, ...] | None
    """None for a type."""
    fingerprint: str = ""
    """A hash of its body. It is left out where another declaration had the same body, and so would prove nothing."""

    @classmethod
    def split_from(cls, cell: str) -> tuple[str, Self | None]:
        """Return a cell without the anchor at its end, and that anchor."""
        if "// " not in cell or not (found := _ANCHOR.search(cell)):
            return cell, None
        types = None if found[2] is None else tuple(found[2].replace(",", " ").split())
        return cell[: found.start()].rstrip(), cls(found[1], types, found[3] or "")

    def __str__(self) -> str:
        parameters = "" if self.parameter_types is None else f"({', '.join(self.parameter_types)})"
        return f"// {self.name}{parameters}" + (f" #{self.fingerprint}" if self.fingerprint else "")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    location: str
    """`path:line`, a path, or a URL."""
    facets: Mapping[str, str] = field(default_factory=dict)
    signature: str = ""
    summary: str = ""
    extras: Mapping[str, str] = field(default_factory=dict)
    """The cells of the team's own columns, by heading."""
    anchor: Anchor | None = None

    @property
    def place(self) -> Place | None:
        return Place.of(self.location)


def default_name(location: str) -> str:
    return location.rstrip("/").rpartition("/")[2] or location
