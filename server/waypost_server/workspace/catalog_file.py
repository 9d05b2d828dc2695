"""`.waypost/catalog.csv`: read as the code stands now, and changed under a lock, whole or not at all."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from waypost_model.components.catalog import Entry
from waypost_model.components.catalog_csv import Sheet, format_catalog, parse_catalog
from waypost_model.components.component import Component
from waypost_model.components.extraction import Extract, component_at, extract_components
from waypost_model.errors import InputError, WaypostError
from waypost_model.java.paths import file_stem
from waypost_model.storage import replacing
from waypost_model.text.decoding import decode
from waypost_server.workspace.discovery import list_sources
from waypost_server.workspace.texts import read_source

CATALOG_FILE = ".waypost/catalog.csv"
LARGEST_CATALOG = 200_000_000


@dataclass(frozen=True)
class Located:
    """An entry at its present place, with its Java declaration if it has one."""

    entry: Entry
    extract: Extract | None


@dataclass(frozen=True)
class Draft:
    entries: list[Entry]
    extra_headings: list[str]


def read_sheet(path: Path, source: str) -> Sheet:
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_CATALOG:
            raise InputError(f"{source} is not a file of at most {LARGEST_CATALOG // 10**6} MB")
        return parse_catalog(decode(path.read_bytes()), source)
    except OSError as error:
        raise WaypostError(f"cannot read {source}: {error.strerror}") from error


class CatalogFile:
    def __init__(self, root: Path, buffers: Mapping[str, str]) -> None:
        self.root, self.path = root, root / CATALOG_FILE
        self._buffers = buffers
        self._extracts: dict[str, list[Extract]] = {}
        self._by_stem: dict[str, list[str]] | None = None

    def read(self) -> Sheet:
        if self.path.parent.is_symlink() or self.path.is_symlink():
            raise WaypostError(f"{CATALOG_FILE} is behind a symbolic link, which could lead anywhere")
        return read_sheet(self.path, CATALOG_FILE) if self.path.exists() else Sheet()

    def locate(self, entry: Entry) -> Located:
        """Follow a Java entry by its name and signature: through its file, or to a moved file of that name."""
        if (place := entry.java_line) is None:
            return Located(entry, None)
        path, line = place
        paths = [path] if (self.root / path).exists() else self._namesakes(path)
        named = [extract for p in paths for extract in self._extracts_of(p) if extract.component.name == entry.name]
        # Else the entry has a name of the team's own, or its class has moved to another package.
        named = named or [e for p in paths for e in self._extracts_of(p) if _has_signature(e, entry)]
        if not named:
            return Located(entry, None)
        extract = min(named, key=lambda e: (not _has_signature(e, entry), abs(e.component.line - line)))
        return Located(replace(entry, location=f"{extract.component.path}:{extract.component.line + 1}"), extract)

    def declaration_at(self, path: str, line: int) -> Extract:
        if not (self.root / path).is_file() and path not in self._buffers:
            raise InputError(f"there is no file {path}")
        if (extract := component_at(self._extracts_of(path), line)) is None:
            raise InputError(f"no method or type is declared at {path}:{line + 1}")
        return extract

    def distinct_signature(self, component: Component) -> str:
        """What tells a component from all others in its file."""
        twins = sum(other.component.signature == component.signature for other in self._extracts_of(component.path))
        return component.qualified_signature if twins > 1 else component.signature

    @contextmanager
    def editing(self) -> Iterator[Draft]:
        """The draft is written if the block changes its entries and finishes."""
        try:
            self.read()
            self.path.parent.mkdir(exist_ok=True)
            with self._lock():
                sheet = self.read().complete()
                entries = [self.locate(entry).entry for entry in sheet.entries]
                yield (draft := Draft(entries.copy(), list(sheet.extra_headings)))
                if draft.entries != entries:
                    self._write(replace(sheet, entries=draft.entries, extra_headings=draft.extra_headings))
        except OSError as error:
            raise WaypostError(f"cannot write {CATALOG_FILE}: {error.strerror}; it is unchanged") from error

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Beside the catalog, since two writers may not share a cache; its own ignore rule hides it from git."""
        folder = self.path.parent / ".lock"
        if folder.is_symlink() or (folder / "lock").is_symlink():
            raise WaypostError(f"{folder} is behind a symbolic link, which could lead anywhere")
        folder.mkdir(exist_ok=True)
        with suppress(FileExistsError), (folder / ".gitignore").open("x") as rules:
            rules.write("*\n")
        with FileLock(folder / "lock"):
            yield

    def _write(self, sheet: Sheet) -> None:
        for draft in self.path.parent.glob(f".{self.path.name}.*.tmp"):  # left by a killed writer
            draft.unlink()
        mode = self.path.stat().st_mode if self.path.exists() else self.path.parent.stat().st_mode & 0o666
        with replacing(self.path) as stream:
            stream.write(format_catalog(sheet).encode(errors="replace"))
            stream.flush()
            os.fsync(stream.fileno())
        self.path.chmod(mode)

    def _extracts_of(self, path: str) -> list[Extract]:
        if path not in self._extracts:
            self._extracts[path] = extract_components(path, read_source(self.root, path, self._buffers))
        return self._extracts[path]

    def _namesakes(self, path: str) -> list[str]:
        if self._by_stem is None:
            self._by_stem = {}
            for source in sorted(list_sources(self.root).files):
                self._by_stem.setdefault(file_stem(source), []).append(source)
        return self._by_stem.get(file_stem(path), [])


def _has_signature(extract: Extract, entry: Entry) -> bool:
    return entry.signature in (extract.component.signature, extract.component.qualified_signature)
