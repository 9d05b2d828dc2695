"""The present text of a source file."""

import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from waypost_model.errors import InputError
from waypost_model.index.indexing import LARGEST_SOURCE, source_text
from waypost_model.text.decoding import with_plain_newlines


def read_source(root: Path, path: str, buffers: Mapping[str, str]) -> str:
    """An open buffer overrides the disk. Empty if the file is gone or unusable."""
    if (buffer := buffers.get(path)) is not None:
        return with_plain_newlines(buffer)
    with suppress(OSError, InputError, ValueError):
        file = root / path
        if stat.S_ISREG((status := file.stat()).st_mode):
            with file.open("rb") as stream:
                return source_text(stream.read(min(status.st_size, LARGEST_SOURCE) + 1))
    return ""
