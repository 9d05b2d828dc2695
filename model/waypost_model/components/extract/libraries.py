"""Libraries, as sources or as compiled classes. Only their public API is indexed."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple

from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.archives import DAMAGE, Archive, open_archive, stamp_of
from waypost_model.components.extract.classes import class_components, stub_of
from waypost_model.components.extract.sources import extract_components
from waypost_model.components.index.component_source import Origin
from waypost_model.components.index.rows import component_segment
from waypost_model.errors import InputError
from waypost_model.index.segment import Segment, identity
from waypost_model.index.source_rows import LARGEST_SOURCE, source_text
from waypost_model.languages import has_components
from waypost_model.languages.class_files.reading import exported_packages
from waypost_model.languages.declarations import Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.paths import folder_of
from waypost_model.storage import write_read_only

MOST_SOURCES, MOST_CLASSES = 200_000, 50_000
LARGEST_CONTENT = 4_000_000_000
BYTES_PER_PART, FILES_PER_PART, MOST_PARTS = 2_000_000, 250, 32

_EXPORTS = re.compile(r"^\s*exports\s+([\w.]+)\s*;", re.MULTILINE)
_MODULE_INFO = re.compile(r"(.*?)(?:META-INF/versions/\d+/)?module-info\.(?:java|class)")
_NOT_API = re.compile(r"(?:^|/)(?:internal|shaded|repackaged|META-INF)/|-info\.\w+$")
_JDK_8_API = ("java/", "javax/", "org/")
_ANONYMOUS = re.compile(r"\$(?:\d|\$|\.class)")
_JDK_SIGN = "java/lang/Object.java"
_SOURCE_ROOT_NAMES = frozenset({"src", "main", "java", "kotlin", "scala", "source", "sources", "classes", "target"})


class Part(NamedTuple):
    segment: Segment | None
    unreadable: int
    """How many of its files are damaged."""


@dataclass(frozen=True)
class Library:
    location: Path

    @property
    def label(self) -> str:
        """It never equals the origin that results of the workspace or the catalog show."""
        names = reversed([*self.location.parent.parts, self.location.name if self.is_folder else self.location.stem])
        name = next((name for name in names if name not in _SOURCE_ROOT_NAMES), "").removesuffix("-sources")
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
        return self.location.parts[-2:] in (("lib", "modules"), ("lib", "rt.jar"))

    def version(self) -> str:
        """This changes whenever the library's content may have."""
        try:
            paths = (
                [self.location / name for name in sorted(self._archive().sizes())]
                if self.is_folder
                else [self.location]
            )
            return str(identity(repr([(str(path), *stamp_of(path)) for path in paths])))
        except OSError as error:
            raise InputError(str(error.strerror).lower()) from error

    def part_count(self) -> int:
        """Say into how many tasks its indexing is split, without the cost of opening an archive."""
        if self.is_folder:
            return 1 + len(self._archive().sizes()) // FILES_PER_PART
        return min(1 + self.location.stat().st_size // BYTES_PER_PART, MOST_PARTS)

    def part(self, number: int, count: int) -> Part:
        archive = self._archive()
        api = _api(self, archive)
        components, unreadable = list[ParsedComponent](), 0
        for names in api[len(api) * number // count : len(api) * (number + 1) // count]:
            try:
                components += _components(archive, names)
            except (InputError, *DAMAGE):
                unreadable += 1
        return Part(component_segment(components) if components else None, unreadable)

    def texts(self) -> Iterator[tuple[str, str]]:
        """Yield the name and the text of each source or stub of its API."""
        archive = self._archive()
        for names in _api(self, archive):
            with suppress(InputError, *DAMAGE):
                yield names[0], source_text(_as_source(archive, names))

    def on_disk(self, name: str, unpacked: Path) -> Path:
        """Return a source as a file that any editor can open. A copy or a stub is made under `unpacked`."""
        is_compiled = name.endswith(".class")
        if self.is_folder and not is_compiled:
            return self.location / name
        copy = unpacked / re.sub(r"\.class$", ".java", name)
        with suppress(OSError, InputError, *DAMAGE):
            stamp = stamp_of(self.location / name if self.is_folder else self.location)
            copy = unpacked / f"{identity(repr(stamp)):x}"[:8] / copy.relative_to(unpacked)
            if not copy.exists():
                archive, outer = open_archive(self.location), name.removesuffix(".class") + "$"
                nested = sorted(n for n in archive.sizes() if n.startswith(outer) and not _ANONYMOUS.search(n))
                write_read_only(copy, _as_source(archive, [name, *nested]))
        return copy

    def _archive(self) -> Archive:
        try:
            return open_archive(self.location)
        except DAMAGE as error:
            raise InputError(f"not a readable jar or zip ({error})") from error


@lru_cache(maxsize=2)
def _api(library: Library, archive: Archive) -> list[list[str]]:
    """List what a library's users can call: each source, or each top-level class followed by its nested ones."""
    sizes = archive.sizes()
    sources = [name for name in sizes if has_components(name)]
    classes = [name for name in sizes if name.endswith(".class") and not _ANONYMOUS.search(name)]
    is_compiled = 2 * len(sources) < sum("$" not in name for name in classes)
    names, most = (classes, MOST_CLASSES) if is_compiled else (sources, MOST_SOURCES)
    if len(names) > most or sum(map(sizes.__getitem__, names)) > LARGEST_CONTENT:
        raise InputError(f"it has more than {most:,} files of code, or {LARGEST_CONTENT // 10**9} GB of them")
    if not names and library.location.suffix not in (".jar", ".aar"):  # a jar may just gather dependencies
        raise InputError("it holds neither sources nor classes")
    names = _exported(archive, [name for name in names if sizes[name] <= LARGEST_SOURCE], library.is_jdk)
    if not is_compiled:  # a sources jar has no tests, but may well be a test library
        return [[name] for name in names if not (library.is_folder and is_test(name))]
    by_top_level: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        by_top_level[name.removesuffix(".class").partition("$")[0]].append(name)
    return [[f"{top}.class", *each[:-1]] for top, each in by_top_level.items() if each[-1] == f"{top}.class"]


def _exported(archive: Archive, names: list[str], is_jdk: bool) -> list[str]:
    """Keep the files of the packages that modules export, in order. Without modules, their names must tell."""
    exported: dict[str, set[str]] = {}
    for module in filter(None, (_MODULE_INFO.fullmatch(name) for name in names if "module-info" in name)):
        with suppress(InputError, *DAMAGE):
            packages = _exports(module[0], archive.read(module[0]))
            exported[module[1]] = {module[1] + package for package in packages}
    bases, prefixes = sorted(exported, key=len, reverse=True), _JDK_8_API if is_jdk else ("",)

    def is_api(folder: str) -> bool:
        base = next((base for base in bases if f"{folder}/".startswith(base)), None)
        return folder.startswith(prefixes) if base is None else folder in exported[base]

    api = set(filter(is_api, set(map(folder_of, names))))
    return sorted(name for name in names if folder_of(name) in api and not _NOT_API.search(name))


def _exports(name: str, data: bytes) -> set[str]:
    if name.endswith(".class"):
        return exported_packages(data)
    return {package.replace(".", "/") for package in _EXPORTS.findall(source_text(data))}


def _components(archive: Archive, names: Sequence[str]) -> list[ParsedComponent]:
    if names[0].endswith(".class"):
        return class_components(names[0], [archive.read(name) for name in names])
    return extract_components(names[0], source_text(archive.read(names[0])), Visibility.PUBLIC)


def _as_source(archive: Archive, names: Sequence[str]) -> bytes:
    if names[0].endswith(".class"):
        return stub_of([archive.read(name) for name in names]).encode(errors="replace")
    return archive.read(names[0])
