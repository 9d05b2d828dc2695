"""Files that appear whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_PRIVATE = 0o600
_AS_THE_UMASK_ALLOWS = 0o666


@contextmanager
def replacing(path: Path, mode: int = _PRIVATE) -> Iterator[IO[bytes]]:
    """Write a draft that takes the place of `path` only if the block finishes."""
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_users_file(path: Path, data: bytes) -> None:
    """Replace a file that belongs to the user. It keeps its mode, its owner, and any link that leads to it."""
    path = Path(os.path.realpath(path))
    old = path.stat() if path.exists() else None
    if old and not (old.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only", str(path))
    with replacing(path, _PRIVATE if old else _AS_THE_UMASK_ALLOWS) as stream:
        stream.write(data)
        stream.flush()
        if old and sys.platform != "win32":
            with suppress(PermissionError):  # only root may give a file away
                os.fchown(stream.fileno(), old.st_uid, old.st_gid)
            os.fchmod(stream.fileno(), stat.S_IMODE(old.st_mode))
        os.fsync(stream.fileno())


def write_read_only(path: Path, data: bytes) -> None:
    """Write a copy in the cache that an editor may show, but not change."""
    make_private_folder(path.parent)
    with replacing(path) as stream:
        stream.write(data)
    path.chmod(0o400)


def make_private_folder(folder: Path) -> None:
    """Create a folder and its missing parents, each closed to other users, because caches hold source code."""
    for level in (*reversed(folder.parents), folder):
        if not level.is_dir():
            level.mkdir(mode=0o700, exist_ok=True)
