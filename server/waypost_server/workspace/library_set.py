"""The job that lists the libraries of all folders: the JDK, those that settings name, and those of the builds."""

from collections.abc import Callable, Sequence
from pathlib import Path

from waypost_model.components.index.component_source import Use
from waypost_model.progress import Progress
from waypost_server.workspace.classpath.jdk import chosen_jdk
from waypost_server.workspace.events import ClasspathChanged, Event, LibrariesChanged, SettingsChanged
from waypost_server.workspace.folder import Folder
from waypost_server.workspace.job import Job, Priority, Steps
from waypost_server.workspace.settings import Settings


class LibrarySet(Job):
    title = "list of libraries"
    priority = Priority.LIBRARIES

    def __init__(self, folders: Callable[[], list[Folder]], settings: Callable[[], list[Settings]]) -> None:
        self.uses: dict[Path, frozenset[Use]] = {}
        """Which modules use each library. One that no build asked for has no uses, and is there for all code."""
        self.modules: frozenset[Path] = frozenset()
        self._folders, self._settings = folders, settings

    def reacts_to(self, event: Event) -> bool:
        return isinstance(event, ClasspathChanged | SettingsChanged)

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        classpaths = {f.root / each.folder: each for f in self._folders() for each in f.classpath.classpaths}
        uses: dict[str, set[Use]] = {}
        for module, classpath in classpaths.items():
            for jar in classpath.jars:
                uses.setdefault(jar.path, set()).add(Use(module, jar.is_direct, jar.for_tests))
        named = [path for settings in self._settings() for path in settings.libraries]
        jdk = chosen_jdk(named)
        self.note = "" if jdk else "No JDK was found; set JAVA_HOME, or name one under `libraries`."
        self.uses = {jdk: frozenset()} if jdk else {}
        self.uses |= {Path(path): frozenset(uses[path]) for path in sorted(uses)} | dict.fromkeys(named, frozenset())
        self.modules = frozenset(classpaths)
        yield LibrariesChanged(None)
