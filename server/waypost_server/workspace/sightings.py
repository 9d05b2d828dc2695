"""The times and sizes of a folder's files. Each is asked of the disk once for all indexes, until it is doubted."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

UNSETTLED = 0
_SETTLING_NANOSECONDS = 2 * 10**9  # a second write within the clock's grain would leave the same time


class Sighting(NamedTuple):
    modified: int
    """`UNSETTLED` where it cannot be relied on."""
    size: int


class Sightings(dict[str, Sighting | None]):
    """By relative path; None for a file that is not there."""

    def __init__(self, root: Path) -> None:
        self._base = f"{root}{os.sep}"

    def doubt(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.pop(path, None)

    def __missing__(self, path: str) -> Sighting | None:
        try:
            status = os.lstat(self._base + path)
        except PermissionError:  # of its folder; reading will say so
            return Sighting(UNSETTLED, 0)
        except OSError:
            return None
        if status.st_mtime_ns >= time.time_ns() - _SETTLING_NANOSECONDS:
            return Sighting(UNSETTLED, status.st_size)
        # Both times count: a copy can keep the first, and only the second tells of new permissions.
        self[path] = sighting = Sighting((status.st_mtime_ns + status.st_ctime_ns) % 2**63, status.st_size)
        return sighting
