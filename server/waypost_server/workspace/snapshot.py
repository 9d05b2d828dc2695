"""The state of the workspace at one moment. A request takes one snapshot, and reads nothing else that can change."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from waypost_model.components.catalog.lookup import Catalog
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.confinement import inside
from waypost_model.index.files import Files
from waypost_model.index.store import Stamp
from waypost_model.languages.file_kinds import FileKind, Role
from waypost_model.languages.paths import folder_of
from waypost_model.localize.corpus import Corpus
from waypost_server.workspace.classpath.build_files import PROJECT_FILES
from waypost_server.workspace.classpath.dependencies import Classpath
from waypost_server.workspace.job import FileSignature, Priority
from waypost_server.workspace.settings import Settings


@dataclass(frozen=True)
class FolderSnapshot:
    root: Path
    settings: Settings
    corpus: Corpus
    component_count: int
    catalog: Catalog
    is_catalog_current: bool
    """This is false while the catalog is being read, and if its file has a fault."""
    build_files: Collection[str]
    repositories: Sequence[str]
    """The path prefix of each: empty for the folder's own."""
    classpaths: Sequence[Classpath]
    buffers: Mapping[str, str]
    stamps: Mapping[str, Stamp]
    unlisted: Mapping[str, str]
    unranked: Mapping[str, int]
    """How many files of each kind are not ranked."""
    templates: Collection[str]
    """The paths of the issue templates."""
    has_all_files: bool
    """Whether the first indexing of its files is over."""
    complete: bool
    """Whether its files and history, which are all that localization needs, are up to date."""
    notes: tuple[str, ...]
    """These say what localization lacks."""

    @property
    def code_files(self) -> int:
        files = self.corpus.files
        return int((files.live & (files.column(Files.kind) == FileKind.CODE)).sum())

    def module_of(self, path: str) -> str:
        folder = folder_of(path)
        is_module = not folder or any(f"{folder}/{name}" in self.build_files for name in PROJECT_FILES)
        return folder if is_module else self.module_of(folder)

    def is_written_by_hand(self, path: str) -> bool:
        """Say whether a file is indexed, and is neither generated nor a test's data."""
        files = self.corpus.files
        return any(files.number(Files.role, row) <= Role.TEST for row in files.rows_owned_by(path).tolist())

    @property
    def skipped(self) -> dict[str, str]:
        """The reason for each path that is not indexed."""
        return {path: stamp.problem for path, stamp in self.stamps.items() if stamp.problem} | dict(self.unlisted)


@dataclass(frozen=True)
class Snapshot:
    folders: tuple[FolderSnapshot, ...] = ()
    components: ComponentCorpus = field(default_factory=ComponentCorpus)
    settings: Settings = field(default_factory=Settings)
    pending: tuple[str, ...] = ()
    """The titles of the jobs that have work to do."""
    running: frozenset[Priority] = frozenset(Priority)
    """The priorities of those among them that are not failing again and again."""
    is_watched: bool = True
    is_behind: bool = False
    """Whether there are events that no job has seen yet."""
    failures: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """These say what component search lacks."""
    library_problems: Mapping[Path, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    """What a user should be told without asking."""
    inputs: Mapping[Path, FileSignature] = field(default_factory=dict)

    @property
    def is_ready(self) -> bool:
        return not (self.pending or self.is_behind)

    def has_settled(self, needs: Collection[Priority]) -> bool:
        """Say whether waiting longer would bring nothing more."""
        return not self.is_behind and self.running.isdisjoint({*needs, Priority.WATCHING})

    def folder_of(self, file: Path) -> FolderSnapshot | None:
        around = [folder for folder in self.folders if inside(folder.root, file)]
        return max(around, key=lambda folder: len(folder.root.parts), default=None)
