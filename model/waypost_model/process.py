"""Tuning that each of Waypost's processes applies to itself."""

import ctypes
import gc
import os
import platform

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def tune() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on matrices this small, more threads only spin
    gc.set_threshold(50_000)  # imports and parsing make many objects, and hardly any cycles


def keep_memory_low() -> None:
    """Left alone, glibc keeps what a burst of indexing has freed, in a heap for each thread."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.mallopt(_M_MMAP_THRESHOLD, 4 << 20)
