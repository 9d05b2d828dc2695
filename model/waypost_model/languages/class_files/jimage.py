"""The `lib/modules` file, in which every JDK and JRE since 9 keeps its classes."""

import struct
import zlib
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple

from waypost_model.errors import InputError

_MAGIC = 0xCAFEDADA
_HEADER = struct.Struct("=7I")
_COMPRESSION_HEADER_SIZE = 29
_MODULE, _FOLDER, _STEM, _SUFFIX, _OFFSET, _COMPRESSED_SIZE, _SIZE = range(1, 8)


class _Entry(NamedTuple):
    offset: int
    compressed_size: int
    size: int


class JImage:
    """Its names are those of a src.zip, such as `java.base/java/lang/String.class`."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            self._data = mmap(stream.fileno(), 0, access=ACCESS_READ)
        magic, _, _, _, count, locations_size, strings_size = _HEADER.unpack_from(self._data)
        if magic != _MAGIC:
            raise InputError("not a Java runtime image")
        starts = struct.unpack_from(f"={count}I", self._data, _HEADER.size + 4 * count)
        self._strings = _HEADER.size + 8 * count + locations_size
        locations, content = self._data[self._strings - locations_size : self._strings], self._strings + strings_size
        self._entries = {}
        for start in starts:
            found = _attributes(locations, start)
            parts = [self._string(found[kind]) for kind in (_MODULE, _FOLDER, _STEM)]
            name = f"{'/'.join(filter(None, parts))}.{self._string(found[_SUFFIX])}"
            self._entries[name] = _Entry(content + found[_OFFSET], found[_COMPRESSED_SIZE], found[_SIZE])

    def sizes(self) -> dict[str, int]:
        return {name: entry.size for name, entry in self._entries.items()}

    def read(self, name: str) -> bytes:
        offset, compressed_size, size = self._entries[name]
        if not compressed_size:
            return self._data[offset : offset + size]
        return zlib.decompress(self._data[offset + _COMPRESSION_HEADER_SIZE : offset + compressed_size])

    def _string(self, offset: int) -> str:
        start = self._strings + offset
        return self._data[start : self._data.find(b"\0", start)].decode(errors="replace")


def _attributes(locations: bytes, at: int) -> list[int]:
    """Each has a byte with its kind and its length, and then a big-endian number."""
    values = [0] * 8
    while kind := locations[at] >> 3:
        end = at + 2 + (locations[at] & 7)
        values[kind], at = int.from_bytes(locations[at + 1 : end]), end
    return values
