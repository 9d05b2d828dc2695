"""The libraries of all folders: those that settings name, the JDK, and the build's source jars."""

from collections.abc import Iterable
from pathlib import Path

from waypost_model.components.libraries import Library
from waypost_model.components.shelf import Shelf
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.dependencies import find_jdk, find_source_jars
from waypost_server.workspace.encoding import EncoderSupply, Vectorizer
from waypost_server.workspace.librarian import Librarian

LIBRARY_BATCH = 8
"""A library is always encoded whole and in one order, so batches cannot make its vectors vary."""


class HeldLibrary:
    def __init__(self, library: Library, supply: EncoderSupply) -> None:
        self.label, self.for_tests = library.label, False
        self._location, cache = library.location, cache_for(library.location)
        self.components = Librarian(
            self.label, library, cache / "api", lambda: library.api(library.sources()), library.components
        )
        self.usage = Librarian(f"usage in {self.label}", library, cache / "api-usage", library.sources, library.usage)
        self.vectors = Vectorizer(
            self.label, cache / "api-vectors", supply, lambda: self.components.state.index, LIBRARY_BATCH
        )
        self._shelf: Shelf | None = None

    def shelf(self) -> Shelf:
        indexes = self.components.state.index, self.usage.state.index
        shelf = Shelf(self.label, self._location, *indexes, self.vectors.meanings, for_tests=self.for_tests)
        if self._shelf is None or not self._shelf.holds_the_same_as(shelf):
            self._shelf = shelf
        return self._shelf


class LibraryRoom:
    def __init__(self, supply: EncoderSupply) -> None:
        self.held: dict[Path, HeldLibrary] = {}
        self.note = ""
        self._supply = supply

    def choose(self, named: Iterable[Path], builds: Iterable[tuple[Path, set[str]]]) -> None:
        wanted = {jar: tests for root, files in builds for jar, tests in find_source_jars(root, files).items()}
        wanted |= {_sources_of(path): False for path in named}
        has_jdk = any(Library(path).is_jdk for path in wanted)
        if not has_jdk and (jdk := find_jdk()):
            wanted, has_jdk = {jdk: False} | wanted, True
        self.note = "" if has_jdk else "The JDK's src.zip was not found; name it under `libraries`."
        self.held = {path: self.held.get(path) or HeldLibrary(Library(path), self._supply) for path in wanted}
        for path, library in self.held.items():
            library.for_tests = wanted[path]


def _sources_of(path: Path) -> Path:
    """A JDK's home stands for its src.zip."""
    return (path / "lib" / "src.zip" if (path / "lib" / "src.zip").is_file() else path).resolve()
