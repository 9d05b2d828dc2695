"""A segment on disk: its arrays end to end, in a file that is named by its hash and mapped into memory."""

import hashlib
import mmap
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from xxhash import xxh3_128

from waypost_model.arrays import Array, Ragged
from waypost_model.index.postings import Postings
from waypost_model.index.segment import Segment
from waypost_model.storage import replacing

_ALIGNMENT = 64
_RUNS = "runs of postings"
_Layout = list[tuple[str, str, int]]  # each array's name, type and length


def read_segment(path: Path) -> Segment:
    hasher: Callable[[], hashlib._Hash] = xxh3_128  # type: ignore[assignment]
    with path.open("rb") as stream:
        intact = hashlib.file_digest(stream, hasher).hexdigest() == path.name
    if not intact:
        path.unlink()
        raise ValueError(f"{path} is damaged")
    return map_segment(path)


def write_segment(segment: Segment, folder: Path) -> Segment:
    """The same segment, backed by its file."""
    if segment.stored_as and (folder / segment.stored_as).exists():
        return segment
    pieces = _serialized(segment)
    hasher = xxh3_128()
    for piece in pieces:
        hasher.update(piece)
    path = folder / hasher.hexdigest()
    with suppress(OSError, ValueError):
        return read_segment(path)  # another process has written it, and Windows would not let its file be replaced
    with replacing(path) as stream:
        stream.writelines(pieces)
    return map_segment(path)


def _serialized(segment: Segment) -> list[bytes | memoryview]:
    arrays: dict[str, Array] = {"keys/": segment.postings.keys}
    arrays |= {f"numbers/{name}": _narrowed(column, np.int8) for name, column in segment.numbers.items()}
    for name, lists in {**segment.lists, _RUNS: segment.postings.runs}.items():
        arrays |= {f"values/{name}": lists.values, f"bounds/{name}": _narrowed(lists.bounds, np.int32)}
    layout = msgspec.msgpack.encode([(name, array.dtype.str, len(array)) for name, array in arrays.items()])
    header = len(layout).to_bytes(4, "little") + layout
    pieces: list[bytes | memoryview] = [header, _padding(len(header))]
    for array in arrays.values():
        pieces += [np.ascontiguousarray(array).data, _padding(array.nbytes)]
    return pieces


def _narrowed(column: Array, narrowest: type[np.integer]) -> Array:
    """Most numbers are flags or small counts."""
    largest = np.abs(column.astype(np.int64)).max()
    return column.astype(narrowest if largest < 2**7 else np.int32 if largest < 2**31 else np.int64, copy=False)


def map_segment(path: Path) -> Segment:
    with path.open("rb") as stream:
        data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    offset = 4 + int.from_bytes(data[:4], "little")
    groups: dict[str, dict[str, Array]] = {"keys": {}, "numbers": {}, "values": {}, "bounds": {}}
    for label, dtype, length in msgspec.msgpack.decode(data[4:offset], type=_Layout):
        offset += len(_padding(offset))
        group, _, name = label.partition("/")
        groups[group][name] = np.frombuffer(data, dtype, length, offset)
        offset += groups[group][name].nbytes
    lists = {name: Ragged(values, groups["bounds"][name]) for name, values in groups["values"].items()}
    return Segment(Postings(groups["keys"][""], lists.pop(_RUNS)), groups["numbers"], lists, path.name)


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)
