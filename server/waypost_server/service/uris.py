"""Converting between URIs and paths."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from waypost_model.errors import InputError

_WEB_LINK = re.compile(r"https?://", re.IGNORECASE)
_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


def path_of(uri: str) -> Path | None:
    """Return None for what is not a file, such as an untitled buffer."""
    try:
        parts = urlsplit(uri)
        name = unquote(parts.path, errors="surrogateescape")
        os.fsencode(name)
    except ValueError:
        return None
    if parts.scheme != "file" or not name or "\0" in name:
        return None
    name = f"//{parts.netloc}{name}" if parts.netloc not in ("", "localhost") else name
    return Path(os.path.abspath(_DRIVE.sub("", name) if os.name == "nt" else name))  # noqa: PTH100 - it keeps links


def required_path(uri: str) -> Path:
    if (path := path_of(uri)) is None:
        raise InputError(f"'{uri[:200]}' is not a file URI")
    return path


def file_named(root: Path, name: str) -> Path:
    """`name` is a URI, or a path from `root`."""
    if "\0" in name:
        raise InputError("a file's name cannot hold a NUL character")
    return path_of(name) or root / name


def location_uri(root: Path, path: str) -> str:
    """Of a catalog's locations, only web addresses stay links. Anything else is taken for a path."""
    return quote(path, safe="/:?#&=%@+,;~", errors="replace") if _WEB_LINK.match(path) else (root / path).as_uri()
