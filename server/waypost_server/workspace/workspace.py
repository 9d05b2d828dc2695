"""All folders and libraries, the chores that keep them current, and the snapshots that requests read.

One thread owns a `Workspace`: the command line's only one, or the server's writer.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from waypost_model.components.stock import Stock
from waypost_model.embedding.encoder import Encoder
from waypost_model.progress import Progress, silent
from waypost_server.workspace.chore import CachedChore, Chore, Task
from waypost_server.workspace.encoding import EncoderSupply
from waypost_server.workspace.folder import Folder, FolderSnapshot
from waypost_server.workspace.library_room import LibraryRoom
from waypost_server.workspace.settings import Settings, paths_from, read_settings


@dataclass(frozen=True)
class Snapshot:
    folders: tuple[FolderSnapshot, ...] = ()
    stock: Stock = field(default_factory=lambda: Stock(()))
    encoder: Encoder | None = None
    settings: Settings = field(default_factory=Settings)
    pending: tuple[str, ...] = ("start",)
    """The titles of unfinished chores."""
    notes: tuple[str, ...] = ()
    """On what component search lacks."""
    setting_problems: tuple[str, ...] = ()

    def folder_of(self, file: Path) -> FolderSnapshot | None:
        around = [folder for folder in self.folders if file.is_relative_to(folder.root)]
        return max(around, key=lambda folder: len(folder.root.parts), default=None)


class Workspace:
    def __init__(self, roots: Iterable[Path] = (), overrides: Mapping[str, Any] | None = None) -> None:
        self.folders: dict[Path, Folder] = {}
        self.supply = EncoderSupply()
        self.libraries = LibraryRoom(self.supply)
        self._chooser = Task("list of libraries", self._choose_libraries)
        self._stock = Stock(())
        self.configure(overrides or {})
        for root in roots:
            self.add(root)

    def add(self, root: Path) -> None:
        if root not in self.folders:
            self.folders[root] = Folder(root, self._overrides, self.supply)

    def remove(self, root: Path) -> None:
        self.save()
        self.folders.pop(root, None)
        self._chooser.due = True

    def configure(self, overrides: Mapping[str, Any]) -> None:
        self._overrides = overrides
        self._settings, self._setting_problems = read_settings(None, overrides)
        self._chooser.due = True
        for folder in self.folders.values():
            folder.configure(overrides)

    def localization_chores(self) -> list[Chore]:
        return [chore for folder in self.folders.values() for chore in folder.localization_chores]

    def word_chores(self) -> list[Chore]:
        """With these done, components can be found by their words."""
        folders, libraries = self.folders.values(), self.libraries.held.values()
        for folder in folders:
            self._chooser.due |= folder.dependencies_changed
            folder.dependencies_changed = False
        return [
            self._chooser,
            *(chore for folder in folders for chore in folder.component_chores),
            *(library.components for library in libraries),
            *(library.usage for library in libraries),
        ]

    def meaning_chores(self) -> list[Chore]:
        folders = self.folders.values()
        return [
            self.supply,
            *(folder.catalog_vectors for folder in folders),
            *(library.vectors for library in self.libraries.held.values()),
            *(folder.vectors for folder in folders),
        ]

    def chores(self) -> list[Chore]:
        """Most urgent first."""
        return [*self.localization_chores(), *self.word_chores(), *self.meaning_chores()]

    def preload_encoder(self) -> None:
        self._configure_supply()
        self.supply.preload()

    def finish(self, progress: Progress, only_localization: bool = False) -> Snapshot:
        """Do the chores here and now."""
        if not only_localization:
            self.preload_encoder()
        chores = self.localization_chores if only_localization else self.chores
        while chore := next((chore for chore in chores() if chore.pending), None):
            chore.finish(progress)
            self.save()
        return self.snapshot()

    def survey(self) -> Snapshot:
        """Do the chores that turn out to be quick, so that only real work is left pending."""
        tried: set[Chore] = set()
        while chore := next((chore for chore in self.chores() if chore.pending and chore not in tried), None):
            tried.add(chore)
            if chore.is_quick():
                chore.finish(silent)
                self.save()
        return self.snapshot()

    @property
    def caches(self) -> list[CachedChore]:
        held = self.libraries.held.values()
        of_libraries = [chore for library in held for chore in (library.components, library.usage, library.vectors)]
        return [*(chore for folder in self.folders.values() for chore in folder.caches), *of_libraries]

    def save(self) -> None:
        for chore in self.caches:
            chore.save()

    def snapshot(self) -> Snapshot:
        folders = tuple(folder.snapshot() for folder in self.folders.values())
        shelves = [shelf for folder in folders for shelf in folder.shelves]
        shelves += [library.shelf() for library in self.libraries.held.values()]
        if shelves != self._stock.shelves:
            self._stock = self._stock.restocked(shelves)
        notes = [
            self.libraries.note,
            *(chore.note for chore in [*self.word_chores(), *self.meaning_chores()]),
        ]
        problems = [*self._setting_problems, *(p for f in self.folders.values() for p in f.setting_problems)]
        return Snapshot(
            folders,
            self._stock,
            self.supply.encoder,
            self._settings,
            tuple(dict.fromkeys(chore.title for chore in self.chores() if chore.pending)),
            tuple(dict.fromkeys(filter(None, [*notes, *problems]))),
            tuple(problems),
        )

    def _choose_libraries(self) -> None:
        folders = self.folders.values()
        named = [path for folder in folders for path in paths_from(folder.root, folder.settings.libraries)]
        named = named if folders else paths_from(None, self._settings.libraries)
        self.libraries.choose(named, [(folder.root, folder.listing.build_files) for folder in folders])
        self._configure_supply()

    def _configure_supply(self) -> None:
        may_download = self._settings.download and all(folder.settings.download for folder in self.folders.values())
        self.supply.configure(Settings(download=may_download, encoder=self._settings.encoder))
