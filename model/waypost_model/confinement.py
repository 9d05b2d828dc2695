"""Keeping the paths that a repository or a library supplies inside its own folder."""

import os
from pathlib import Path


def inside(root: Path, path: str | Path) -> Path | None:
    """Resolve a path from `root` through all links and `..`. Return None if it leads outside `root`."""
    if "\0" in str(path):
        return None
    real = real_path(root / path)
    return real if real.is_relative_to(real_path(root)) else None


def relative_inside(root: Path, file: Path) -> str | None:
    """Return a file's path from `root`, with `/`, whichever links either was reached through."""
    real = inside(root, file)
    return real.relative_to(real_path(root)).as_posix() if real else None


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve` before Python 3.13, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))
