"""The job that keeps the classpaths of a folder's modules. They are cached, since a BOM takes long to read."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from waypost_model.progress import Progress
from waypost_model.storage import replacing
from waypost_server.workspace import classpath
from waypost_server.workspace.classpath.build_files import is_build_file
from waypost_server.workspace.classpath.dependencies import Classpath
from waypost_server.workspace.classpath.jdk import java_version
from waypost_server.workspace.classpath.repositories import Repositories
from waypost_server.workspace.events import (
    BuildChanged,
    ClasspathChanged,
    Event,
    FilesChanged,
    InputChanged,
    Rebuild,
    SettingsChanged,
)
from waypost_server.workspace.indexers.listing import FileLister
from waypost_server.workspace.job import FileSignature, Job, Priority, Steps, signatures
from waypost_server.workspace.stat_cache import UNSETTLED


class _Cached(msgspec.Struct):
    key: str
    inputs: dict[bytes, FileSignature]
    classpaths: list[Classpath]


class ClasspathResolver(Job):
    title = "classpath"
    priority = Priority.CLASSPATH
    root: Path

    def __init__(self, lister: FileLister, cache: Path, jdk: Callable[[], Path | None]) -> None:
        self.root, self._lister, self._file, self._jdk = lister.root, lister, cache / "classpath", jdk
        self.classpaths: list[Classpath] = []

    def reacts_to(self, event: Event) -> bool:
        if isinstance(event, FilesChanged):
            return any(map(is_build_file, event.paths))
        if isinstance(event, InputChanged):
            return event.file in self.inputs
        return isinstance(event, BuildChanged | SettingsChanged)

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        build_files, repositories, java = (
            sorted(self._lister.listing.build_files),
            Repositories(),
            java_version(self._jdk()),
        )
        stats = [self._lister.stats[path] for path in build_files]
        code = signatures(sorted(Path(classpath.__file__).parent.glob("*.py")))
        key = ascii([build_files, stats, java, repositories.locations, code])
        is_settled = all(each and each.modified != UNSETTLED for each in stats)
        cached = self._load(key) if is_settled and not any(isinstance(each, Rebuild) for each in events) else None
        if cached is None:
            from waypost_server.workspace.classpath.builds import resolve_classpaths

            resolved = resolve_classpaths(self.root, build_files, repositories, java)
            cached = _Cached(key, {os.fsencode(path): each for path, each in repositories.inputs.items()}, resolved)
            with suppress(OSError, UnicodeError), replacing(self._file) as stream:
                stream.write(msgspec.msgpack.encode(cached))
        self.inputs = _paths(cached.inputs)
        if cached.classpaths != self.classpaths:
            self.classpaths = cached.classpaths
            yield ClasspathChanged(self.root)

    def _load(self, key: str) -> _Cached | None:
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            cached = msgspec.msgpack.decode(self._file.read_bytes(), type=_Cached)
            if cached.key == key and signatures(inputs := _paths(cached.inputs)) == inputs:
                return cached
        return None


def _paths(inputs: dict[bytes, FileSignature]) -> dict[Path, FileSignature]:
    return {Path(os.fsdecode(path)): signature for path, signature in inputs.items()}
