"""From a file's bytes to its rows, for any kind of index."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from waypost_model.errors import InputError
from waypost_model.index import sources
from waypost_model.index.segment import Row, Segment
from waypost_model.java.paths import is_java, is_message_bundle
from waypost_model.text.decoding import decode

LARGEST_SOURCE = 8_000_000


@dataclass(frozen=True, slots=True)
class Recipe:
    """One kind of index: which files it takes, and what rows it makes of each."""

    name: str
    takes: Callable[[str], bool]
    rows: Callable[[str, str], list[Row]]


FILES = Recipe("files", is_java, sources.file_rows)
MESSAGES = Recipe("messages", is_message_bundle, sources.message_rows)


def source_text(data: bytes) -> str:
    if len(data) > LARGEST_SOURCE:
        raise InputError(f"larger than the limit of {LARGEST_SOURCE // 1_000_000} MB")
    text = decode(data)
    if "\0" in text[:8000]:
        raise InputError("binary data, not source code")
    return text


def segment_of(rows: Iterable[Row]) -> Segment | None:
    listed = list(rows)
    return Segment.of(listed) if listed else None
