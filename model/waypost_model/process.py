"""What each of Waypost's processes arranges for itself: its tuning, and its end."""

import atexit
import ctypes
import gc
import os
import platform
import sys
import threading
import time
from functools import lru_cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_OPEN_FILES = 10_240  # the most that macOS grants


def tune() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on matrices this small, more threads only spin
    gc.set_threshold(50_000)  # imports and parsing make many objects, and hardly any cycles
    atexit.register(gc.freeze)  # or looking for them as it ends takes a tenth of a command's time
    if sys.platform != "win32":
        import resource

        # Each mapped segment holds a descriptor, and a few hundred libraries would pass the usual soft limit.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _OPEN_FILES else _OPEN_FILES, hard))


def keep_memory_low(rows: int = 0) -> None:
    """Left alone, glibc keeps what a burst of indexing has freed, in a heap for each thread.

    It should keep a query's scratch arrays, which have a number for each of `rows`, or each query faults them in again.
    """
    _limit_heap(min(rows * 8 // 2**20 + 1, 32))


@lru_cache(maxsize=1)
def _limit_heap(scratch_megabytes: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.mallopt(_M_MMAP_THRESHOLD, max(scratch_megabytes, 4) << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 16 * scratch_megabytes << 20)


def exit_with(process_id: int) -> None:
    """End this process once another has ended, however that one went."""
    import psutil

    def watch() -> None:
        try:
            process = psutil.Process(process_id)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        except psutil.NoSuchProcess:
            pass
        os._exit(1)

    threading.Thread(target=watch, name="exit-with", daemon=True).start()
