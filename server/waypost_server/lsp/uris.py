"""From a client's URIs to paths."""

import os
from pathlib import Path

from pygls.uris import to_fs_path

from waypost_model.errors import InputError


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as an untitled buffer."""
    try:
        name = to_fs_path(uri)
    except ValueError:
        return None
    return Path(os.path.abspath(name)) if name and "\0" not in name else None  # noqa: PTH100 - keeps symlinks


def required_path(uri: str) -> Path:
    if (path := path_of(uri)) is None:
        raise InputError(f"'{uri[:200]}' is not a file URI")
    return path
