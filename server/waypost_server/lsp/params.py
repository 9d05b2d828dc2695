"""The params of Waypost's own requests."""

from typing import Annotated

import msgspec

from waypost_server.answers.positions import Position
from waypost_server.limits import DEFAULT_LIMIT, LARGEST_LIMIT

Limit = Annotated[int, msgspec.Meta(ge=1, le=LARGEST_LIMIT)]


class Nothing(msgspec.Struct):
    pass


class Limited(msgspec.Struct, kw_only=True):
    limit: Limit | None = None

    @property
    def most(self) -> int:
        return self.limit or DEFAULT_LIMIT


class Place(msgspec.Struct):
    uri: str
    position: Position


class LocalizeBug(Limited):
    report: str


class FindComponents(Limited):
    query: str | None = None
    like: Place | None = None
    facets: dict[str, str | int] | None = None
    caller: str | None = None
    """The URI of the file that would make the call."""


class CatalogParams(Limited, kw_only=True):
    root: str | None = None
    """The URI of a workspace folder or of a file in one. Default: the first folder."""
    facets: dict[str, str | int] | None = None


class CatalogEntry(CatalogParams):
    location: str | Place
    name: str = ""
    summary: str = ""


class CatalogTransfer(CatalogParams):
    file: str
