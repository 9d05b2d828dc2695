"""Reading `.waypost/catalog.csv`, and changing it under a lock, whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from waypost_model.components.catalog.entry import Entry
from waypost_model.components.catalog.sheet import Sheet
from waypost_model.errors import InputError, WaypostError
from waypost_model.storage import write_users_file

CATALOG_FILE = ".waypost/catalog.csv"
LARGEST_CATALOG = 200_000_000


@dataclass
class CatalogEdit:
    sheet: Sheet
    result: bytes | None = None
    """The file's new content. While this is None, nothing is written."""


def read_catalog(root: Path) -> Sheet:
    file = _unlinked(root, CATALOG_FILE)
    return read_sheet(file, CATALOG_FILE) if os.path.exists(file) else Sheet.of(None)


def read_sheet(file: Path, name: str) -> Sheet:
    try:
        if not file.is_file() or file.stat().st_size > LARGEST_CATALOG:
            raise InputError(f"{name} is not a file of at most {LARGEST_CATALOG // 10**6} MB")
        data = file.read_bytes()
    except OSError as error:
        raise WaypostError(f"cannot read {name}: {error.strerror}") from error
    with naming(name):
        return Sheet.of(data)


def complete(sheet: Sheet, name: str = CATALOG_FILE) -> Sheet:
    with naming(name):
        sheet.check_complete()
    return sheet


def copyable(sheet: Sheet, name: str = CATALOG_FILE) -> Sequence[Entry]:
    """Return the entries, if all of them can be written to another file as they are."""
    with naming(name):
        sheet.file.source.check_readable()
    return complete(sheet, name).entries


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a file's name before any complaint about one of its lines."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}, {error}") from error


@contextmanager
def editing(root: Path) -> Iterator[CatalogEdit]:
    try:
        file = _unlinked(root, CATALOG_FILE)
        file.parent.mkdir(exist_ok=True)
        with _lock(root):
            yield (edit := CatalogEdit(complete(read_catalog(root))))
            if edit.result is not None:
                for draft in file.parent.glob(f".{file.name}.*.tmp"):  # left by a writer that was killed
                    draft.unlink()
                write_users_file(file, edit.result)
    except OSError as error:
        raise WaypostError(f"cannot write {CATALOG_FILE}: {error.strerror}; it is unchanged") from error


@contextmanager
def _lock(root: Path) -> Iterator[None]:
    """The lock stands beside the catalog, since two writers may not share a cache. Its own rule hides it from git."""
    lock = _unlinked(root, ".waypost/.lock/lock")
    lock.parent.mkdir(exist_ok=True)
    with suppress(FileExistsError), (lock.parent / ".gitignore").open("x") as rules:
        rules.write("*\n")
    with FileLock(lock):
        yield


def _unlinked(root: Path, path: str) -> Path:
    if any(os.path.islink(root / step) for step in (Path(path), *Path(path).parents[:-1])):
        raise WaypostError(f"{path} is behind a symbolic link, which could lead anywhere")
    return root / path
