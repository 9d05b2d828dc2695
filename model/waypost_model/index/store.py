"""The cache on disk: immutable segment files, and one small manifest that names the current ones.

A save writes new segments and then replaces the manifest, so a kill at any moment leaves the old state or
the new. Each file is checked against its hash; damage or another format reads as an empty cache.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from filelock import FileLock
from xxhash import xxh3_128_digest

from waypost_model import __version__
from waypost_model.arrays import as_array
from waypost_model.index.index import Index
from waypost_model.index.schema import Schema
from waypost_model.index.segment_file import write_segment
from waypost_model.index.verified import VERIFIED_FILE, read_segments
from waypost_model.storage import make_private_folder, replacing

_CHECKSUM_SIZE = 16


class Stamp(NamedTuple):
    """What a file looked like when it was indexed, and why it has no rows if it was skipped."""

    modified: int
    size: int
    digest: int
    problem: str = ""


@dataclass(frozen=True)
class IndexState:
    index: Index = field(default_factory=Index)
    stamps: Mapping[str, Stamp] = field(default_factory=dict)


class _Manifest(msgspec.Struct):
    format: str
    segments: list[str]
    live: bytes
    stamps: dict[str, Stamp]


@dataclass(frozen=True)
class Store:
    folder: Path
    schema: type[Schema]
    version: str = ""
    """This names whatever else the rows depend on. A cache of another version is not read."""

    @property
    def format(self) -> str:
        return f"{__version__} {self.schema.format()} {self.version}"

    def load(self) -> IndexState:
        # No lock: at worst a segment vanishes under us, and by then a newer manifest is in place.
        for _ in range(3):
            with suppress(OSError, ValueError, msgspec.DecodeError):
                return self._load()
        return IndexState()

    def save(self, stored: IndexState) -> IndexState:
        """Write the state, and return it backed by the files instead of by memory."""
        make_private_folder(self.folder)
        with FileLock(self.folder / "lock", mode=0o600):
            segments = tuple(write_segment(segment, self.folder) for segment in stored.index.segments)
            names = [str(segment.stored_as) for segment in segments]
            live = np.packbits(stored.index.live).tobytes()
            body = msgspec.msgpack.encode(_Manifest(self.format, names, live, dict(stored.stamps)))
            with replacing(self.folder / "manifest") as stream:
                stream.write(xxh3_128_digest(body) + body)
            for path in self.folder.iterdir():
                if path.name not in (*names, "manifest", "lock", VERIFIED_FILE):
                    with suppress(OSError):  # Windows keeps a file that another server has mapped
                        path.unlink()
        return IndexState(Index(segments, stored.index.live), stored.stamps)

    def _load(self) -> IndexState:
        data = (self.folder / "manifest").read_bytes()
        checksum, body = data[:_CHECKSUM_SIZE], data[_CHECKSUM_SIZE:]
        manifest = msgspec.msgpack.decode(body, type=_Manifest)
        if checksum != xxh3_128_digest(body) or manifest.format != self.format:
            return IndexState()
        segments = read_segments(self.folder, manifest.segments)
        live = np.unpackbits(as_array(manifest.live), count=sum(map(len, segments))).astype(bool)
        return IndexState(Index(segments, live), manifest.stamps)
