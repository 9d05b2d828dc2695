"""The present text of a source file."""

import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from waypost_model.confinement import inside
from waypost_model.errors import InputError
from waypost_model.index.source_rows import LARGEST_SOURCE, source_text
from waypost_model.text.decoding import with_plain_newlines

_ROOM_TO_GROW = 4096


def read_source(root: Path, path: str, buffers: Mapping[str, str]) -> str:
    """An open buffer overrides the disk. The text is empty if the file is gone, unusable or outside `root`."""
    if (buffer := buffers.get(path)) is not None:
        return with_plain_newlines(buffer)
    with suppress(OSError, InputError):
        if file := inside(root, path):
            return source_text(source_bytes(file))
    return ""


def source_bytes(file: Path) -> bytes:
    """Read a regular file, but only a little past the limit of a source's size."""
    if not stat.S_ISREG((status := file.lstat()).st_mode):
        raise InputError("a symbolic link" if stat.S_ISLNK(status.st_mode) else "not a regular file")
    with file.open("rb") as stream:
        return stream.read(min(status.st_size, LARGEST_SOURCE) + _ROOM_TO_GROW)
