"""Reading segments without hashing those that are known to be sound. A large cache takes a second to hash."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from waypost_model.index.segment import Segment
from waypost_model.index.segment_file import map_segment, read_segment
from waypost_model.storage import replacing

VERIFIED_FILE = "verified"
FLUSHED_AFTER_SECONDS = 60
"""Until a file has reached the disk, a power cut can damage it and leave its size and times as they were."""


def read_segments(folder: Path, names: Sequence[str]) -> tuple[Segment, ...]:
    known, sound, segments = set[bytes](), set[bytes](), []
    with suppress(OSError):
        known = set((folder / VERIFIED_FILE).read_bytes().split())
    for name in names:
        status = (folder / name).stat()
        stamp = f"{name}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}".encode()
        segments.append(map_segment(folder / name) if stamp in known else read_segment(folder / name))
        if time.time() - status.st_mtime > FLUSHED_AFTER_SECONDS:
            sound.add(stamp)
    if sound - known:
        with suppress(OSError), replacing(folder / VERIFIED_FILE) as stream:
            stream.write(b" ".join(sound))
    return tuple(segments)
