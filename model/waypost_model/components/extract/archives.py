"""The files of a library, whether it is a folder, a jar, an Android archive, a zip or a Java runtime image."""

import io
import os
import struct
import zipfile
import zlib
from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from waypost_model.confinement import inside
from waypost_model.languages import has_components
from waypost_model.languages.class_files.jimage import JImage

DAMAGE = (
    *(FileNotFoundError, PermissionError, zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, LookupError, ValueError, RuntimeError, NotImplementedError),
)
"""These say that an archive or an entry is bad. Any other error, such as a failing disk's, is worth a retry."""

_LARGEST_NESTED_JAR = 200_000_000


class Archive(Hashable, Protocol):
    def sizes(self) -> dict[str, int]:
        """Give the size of each file, by its path with `/`."""

    def read(self, name: str) -> bytes: ...


def open_archive(path: Path) -> Archive:
    return _Folder(path) if os.path.isdir(path) else _opened(path, stamp_of(path))


def stamp_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=8)
def _opened(path: Path, stamp: tuple[int, int]) -> Archive:
    if not path.is_file():
        raise zipfile.BadZipFile("not a regular file")
    return JImage(path) if path.name == "modules" else _Zip(path)


class _Zip:
    def __init__(self, path: Path) -> None:
        self._file = zipfile.ZipFile(path)
        if path.suffix == ".aar":
            if self._file.getinfo("classes.jar").file_size > _LARGEST_NESTED_JAR:
                raise ValueError("its classes.jar is too large")
            self._file = zipfile.ZipFile(io.BytesIO(self._file.read("classes.jar")))
        self._sizes = {each.filename: each.file_size for each in self._file.infolist() if _stays_inside(each.filename)}

    def sizes(self) -> dict[str, int]:
        return self._sizes

    def read(self, name: str) -> bytes:
        return self._file.read(name)


class _Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def sizes(self) -> dict[str, int]:
        sizes = {}
        for folder, subfolders, names in os.walk(self._root):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            for path in (Path(folder, name) for name in names if has_components(name) or name.endswith(".class")):
                if os.path.isfile(path) and (not path.is_symlink() or inside(self._root, path)):
                    sizes[path.relative_to(self._root).as_posix()] = path.stat().st_size
        return sizes

    def read(self, name: str) -> bytes:
        return (self._root / name).read_bytes()


def _stays_inside(name: str) -> bool:
    return not (name.startswith("/") or "/../" in f"/{name}/" or "\\" in name or ":" in name)
