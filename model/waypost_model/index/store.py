"""The cache on disk: immutable segment files, and one small manifest that names the current ones.

A save writes new segments and then replaces the manifest, so a kill at any moment leaves the old state or
the new. Each file is checked against its hash on loading; damage or another format reads as an empty cache.
"""

import hashlib
import mmap
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from filelock import FileLock
from xxhash import xxh3_128, xxh3_128_digest

from waypost_model import __version__
from waypost_model.arrays import Array, Ragged, as_array
from waypost_model.index.segment import Segment
from waypost_model.index.snapshot import Index
from waypost_model.storage import make_private_folder, replacing

FORMAT = f"{__version__}/1"
"""Raise the last number with any change to what rows hold."""

_ALIGNMENT = 64
_CHECKSUM_SIZE = 16
_Layout = list[tuple[str, str, int]]  # each array's name, type and length


class Stamp(NamedTuple):
    """What was last seen of an owner, and why it has no rows if it was refused."""

    modified: int
    size: int
    digest: int
    problem: str = ""


@dataclass(frozen=True)
class Stored:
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
    edition: str = ""
    """Whatever else the rows depend on; a cache of another edition is not read."""

    def load(self) -> Stored:
        # No lock: at worst a segment vanishes under us, and by then a newer manifest is in place.
        for _ in range(3):
            with suppress(OSError, ValueError, msgspec.DecodeError):
                return self._load()
        return Stored()

    def save(self, stored: Stored) -> Stored:
        """Write the state, and return it backed by the files instead of by memory."""
        make_private_folder(self.folder)
        with FileLock(self.folder / "lock", mode=0o600):
            segments = tuple(map(self._persisted, stored.index.segments))
            names = [str(segment.stored_as) for segment in segments]
            live = np.packbits(stored.index.live).tobytes()
            body = msgspec.msgpack.encode(_Manifest(FORMAT + self.edition, names, live, dict(stored.stamps)))
            with replacing(self.folder / "manifest") as stream:
                stream.write(xxh3_128_digest(body) + body)
            for path in self.folder.iterdir():
                if path.name not in (*names, "manifest", "lock"):
                    with suppress(OSError):  # Windows keeps a file that another server has mapped
                        path.unlink()
        return Stored(Index(segments, stored.index.live), stored.stamps)

    def _load(self) -> Stored:
        data = (self.folder / "manifest").read_bytes()
        checksum, body = data[:_CHECKSUM_SIZE], data[_CHECKSUM_SIZE:]
        manifest = msgspec.msgpack.decode(body, type=_Manifest)
        if checksum != xxh3_128_digest(body) or manifest.format != FORMAT + self.edition:
            return Stored()
        for name in manifest.segments:
            self._verify(self.folder / name)
        segments = tuple(_mapped(self.folder / name) for name in manifest.segments)
        live = np.unpackbits(as_array(manifest.live), count=sum(map(len, segments))).astype(bool)
        return Stored(Index(segments, live), manifest.stamps)

    @staticmethod
    def _verify(path: Path) -> None:
        hasher: Callable[[], hashlib._Hash] = xxh3_128  # type: ignore[assignment]
        with path.open("rb") as stream:
            intact = hashlib.file_digest(stream, hasher).hexdigest() == path.name
        if not intact:
            path.unlink()
            raise ValueError(f"{path} is damaged")

    def _persisted(self, segment: Segment) -> Segment:
        if segment.stored_as and (self.folder / segment.stored_as).exists():
            return segment
        pieces = _serialized(segment)
        hasher = xxh3_128()
        for piece in pieces:
            hasher.update(piece)
        path = self.folder / hasher.hexdigest()
        with replacing(path) as stream:
            stream.writelines(pieces)
        return _mapped(path)


def _serialized(segment: Segment) -> list[bytes | memoryview]:
    arrays: dict[str, Array] = {"postings/": segment.postings}
    arrays |= {f"numbers/{name}": _narrowed(column) for name, column in segment.numbers.items()}
    for name, lists in segment.lists.items():
        arrays |= {f"values/{name}": lists.values, f"bounds/{name}": lists.bounds}
    layout = msgspec.msgpack.encode([(name, array.dtype.str, len(array)) for name, array in arrays.items()])
    header = len(layout).to_bytes(4, "little") + layout
    pieces: list[bytes | memoryview] = [header, _padding(len(header))]
    for array in arrays.values():
        pieces += [np.ascontiguousarray(array).data, _padding(array.nbytes)]
    return pieces


def _narrowed(column: Array) -> Array:
    """Most numbers are flags or small counts."""
    largest = np.abs(column.astype(np.int64)).max()
    return column.astype(np.int8 if largest < 2**7 else np.int32 if largest < 2**31 else np.int64, copy=False)


def _mapped(path: Path) -> Segment:
    with path.open("rb") as stream:
        data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    offset = 4 + int.from_bytes(data[:4], "little")
    groups: dict[str, dict[str, Array]] = {"postings": {}, "numbers": {}, "values": {}, "bounds": {}}
    for label, dtype, length in msgspec.msgpack.decode(data[4:offset], type=_Layout):
        offset += len(_padding(offset))
        group, _, name = label.partition("/")
        groups[group][name] = np.frombuffer(data, dtype, length, offset)
        offset += groups[group][name].nbytes
    lists = {name: Ragged(values, groups["bounds"][name]) for name, values in groups["values"].items()}
    return Segment(groups["postings"][""], groups["numbers"], lists, path.name)


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)
