"""What the indexes of source files have in common: a file's bytes become text, and its text becomes rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from waypost_model.errors import InputError
from waypost_model.index.schema import Schema
from waypost_model.index.segment import Segment
from waypost_model.text.decoding import decode

LARGEST_SOURCE = 8_000_000
_BYTES_CHECKED_FOR_BINARY = 8000


@dataclass(frozen=True, slots=True)
class SourceIndexSpec:
    """One index of source files: which paths it takes, what it reads from a text, and how a batch makes a segment."""

    name: str
    schema: type[Schema]
    takes: Callable[[str], bool]
    read: Callable[[str, str], list[Any]]
    segment: Callable[[list[Any]], Segment]


def source_text(data: bytes) -> str:
    if len(data) > LARGEST_SOURCE:
        raise InputError(f"larger than the limit of {LARGEST_SOURCE // 1_000_000} MB")
    if b"\0" in data[:_BYTES_CHECKED_FOR_BINARY] and "\0" in decode(data[:_BYTES_CHECKED_FOR_BINARY]):
        raise InputError("binary data, not source code")
    return decode(data)
