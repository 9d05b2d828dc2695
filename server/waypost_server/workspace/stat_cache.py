"""The times and sizes of a folder's files. Each is asked of the disk once for all indexes, until it is invalidated."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

UNSETTLED = 0
_SETTLING_NANOSECONDS = 2 * 10**9  # a second write within the clock's resolution would leave the same time


class FileStat(NamedTuple):
    modified: int
    """This is `UNSETTLED` where the time cannot be relied on."""
    size: int


class StatCache(dict[str, FileStat | None]):
    """Maps a relative path to its `FileStat`, or to None if the file is not there."""

    def __init__(self, root: Path) -> None:
        self._base = f"{root}{os.sep}"

    def invalidate(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.pop(path, None)

    def __missing__(self, path: str) -> FileStat | None:
        try:
            status = os.lstat(self._base + path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:  # reading the file will name the cause
            return FileStat(UNSETTLED, 0)
        if status.st_mtime_ns >= time.time_ns() - _SETTLING_NANOSECONDS:
            return FileStat(UNSETTLED, status.st_size)
        # Both times count: a copy can keep the first, and only the second tells of new permissions.
        self[path] = found = FileStat((status.st_mtime_ns + status.st_ctime_ns) % 2**63, status.st_size)
        return found
