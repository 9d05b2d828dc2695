"""What the params of several requests have in common."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from waypost_model.components.facets import checked_facets
from waypost_server.service.limits import DEFAULT_LIMIT, LARGEST_LIMIT
from waypost_server.service.positions import Position

GivenFacets = dict[str, str | int] | None


class NoParams(msgspec.Struct):
    pass


class Limited(msgspec.Struct, kw_only=True, rename="camel"):
    limit: Annotated[int, msgspec.Meta(ge=1, le=LARGEST_LIMIT)] | None = None

    @property
    def most(self) -> int:
        return self.limit or DEFAULT_LIMIT


class DocumentPosition(msgspec.Struct):
    uri: str
    position: Position


def facets_in(given: Mapping[str, str | int] | None, may_clear: bool = False) -> dict[str, str]:
    return checked_facets(((name, str(value)) for name, value in (given or {}).items()), may_clear)
