"""Libraries: source folders, source jars and the JDK's src.zip. Only their public API is indexed."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path, PurePosixPath

from waypost_model.components.extract.sources import extract_components
from waypost_model.components.index.component_source import Origin
from waypost_model.components.index.rows import Components, component_row
from waypost_model.components.index.usage import Usage, usage_rows
from waypost_model.confinement import inside
from waypost_model.errors import InputError
from waypost_model.index.segment import Segment, identity, segment_of
from waypost_model.index.source_rows import LARGEST_SOURCE, source_text
from waypost_model.languages import has_components
from waypost_model.languages.declarations import Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.paths import folder_of
from waypost_model.storage import make_private_folder, replacing

MOST_FILES = 200_000
LARGEST_CONTENT = 4_000_000_000

_EXPORTS = re.compile(r"^\s*exports\s+([\w.]+)\s*;", re.MULTILINE)
_JDK_SIGN = "java/lang/Object.java"
_DAMAGE = (
    FileNotFoundError,
    PermissionError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    RuntimeError,
    NotImplementedError,
)


@dataclass(frozen=True)
class Library:
    location: Path

    @property
    def label(self) -> str:
        """It never equals the origin that results of the workspace or the catalog show."""
        name = self.location.stem.removesuffix("-sources")
        return "JDK" if self.is_jdk else f"{name} (library)" if name in list(Origin) else name

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.location)

    @property
    def is_jdk(self) -> bool:
        if self.is_folder:
            return any((self.location / base / _JDK_SIGN).exists() for base in ("", "java.base"))
        # The name's bytes are looked for: reading the archive's directory would take a quarter of a second.
        with suppress(OSError, ValueError):
            if self.location.suffix == ".zip" and self.location.is_file():
                with self.location.open("rb") as stream, mmap(stream.fileno(), 0, access=ACCESS_READ) as data:
                    return data.rfind(_JDK_SIGN.encode()) >= 0
        return False

    def version(self) -> str:
        """This changes whenever the library's content may have."""
        try:
            self.location.stat()
        except OSError as error:
            raise InputError(str(error.strerror).lower()) from error
        paths = [self.location / name for name in self.sources()] if self.is_folder else [self.location]
        return str(identity(repr([(str(path), *_stamp(path)) for path in paths])))

    def sources(self) -> list[str]:
        try:
            sizes = dict(self._folder_sizes()) if self.is_folder else self._archive_sizes()
        except _DAMAGE as error:
            raise InputError(f"not a readable jar or zip ({error})") from error
        if len(sizes) > MOST_FILES or sum(sizes.values()) > LARGEST_CONTENT:
            raise InputError(f"more than {MOST_FILES:,} Java files or {LARGEST_CONTENT // 10**9} GB of them")
        if not sizes:
            raise InputError("it holds no Java sources (is there a -sources.jar?)")
        return sorted(name for name, size in sizes.items() if size <= LARGEST_SOURCE)

    def api(self) -> list[str]:
        """The sources that a user of the library can call: not tests, and exported if there are modules."""
        sources = self.sources()
        exported: dict[str, set[str]] = {}
        for name, text in self.texts([name for name in sources if name.endswith("module-info.java")]):
            base = name.removesuffix("module-info.java")
            exported[base] = {base + package.replace(".", "/") for package in _EXPORTS.findall(text)}

        def is_exported(name: str) -> bool:
            base = max((base for base in exported if name.startswith(base)), key=len, default=None)
            return "/internal/" not in name if base is None else folder_of(name) in exported[base]

        is_folder = self.is_folder  # a sources jar has no tests, but may well be a test library
        return [name for name in sources if is_exported(name) and not (is_folder and is_test(name))]

    def components(self, names: Sequence[str]) -> Segment | None:
        return segment_of(
            Components,
            (
                component_row(extract)
                for name, text in self.texts(names)
                for extract in extract_components(name, text, Visibility.PUBLIC)
            ),
        )

    def usage(self, names: Sequence[str]) -> Segment | None:
        return segment_of(Usage, (row for name, text in self.texts(names) for row in usage_rows(name, text)))

    def on_disk(self, name: str, unpacked: Path) -> Path:
        """A source as a file that any editor can open; from an archive, a copy under `unpacked`."""
        if self.is_folder:
            return self.location / name
        copy = unpacked / f"{identity(repr(_stamp(self.location))):x}"[:8] / name
        if not copy.exists():
            with suppress(OSError, *_DAMAGE):
                make_private_folder(copy.parent)
                with replacing(copy) as stream:
                    stream.write(self._read(name))
                copy.chmod(0o400)
        return copy

    def texts(self, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        for name in names:
            with suppress(InputError, *_DAMAGE):  # a bad entry is skipped, but a failing disk is not
                yield name, source_text(self._read(name))

    def _read(self, name: str) -> bytes:
        return (self.location / name).read_bytes() if self.is_folder else self._archive.read(name)

    @property
    def _archive(self) -> zipfile.ZipFile:
        return _opened(self.location, _stamp(self.location))

    def _archive_sizes(self) -> dict[str, int]:
        entries = self._archive.infolist()
        return {e.filename: e.file_size for e in entries if has_components(e.filename) and _stays_inside(e.filename)}

    def _folder_sizes(self) -> Iterator[tuple[str, int]]:
        for folder, subfolders, names in os.walk(self.location):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            for path in (Path(folder, name) for name in names if has_components(name)):
                if os.path.isfile(path) and (not path.is_symlink() or inside(self.location, path)):
                    yield path.relative_to(self.location).as_posix(), path.stat().st_size


@lru_cache(maxsize=16)
def _opened(path: Path, stamp: tuple[int, int]) -> zipfile.ZipFile:
    if not path.is_file():
        raise zipfile.BadZipFile("not a regular file")
    return zipfile.ZipFile(path)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _stays_inside(name: str) -> bool:
    return not name.startswith("/") and ".." not in PurePosixPath(name).parts and not {"\\", ":"} & set(name)
