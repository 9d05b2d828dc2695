"""The requests about the index itself: what is indexed, skipped and still pending, and rebuilding it."""

from collections import Counter

import msgspec

from waypost_model import __version__
from waypost_model.components.index.component_source import Origin
from waypost_model.index.files import BULK_DATA, Files
from waypost_model.languages.file_kinds import Role
from waypost_server.service.params import NoParams
from waypost_server.service.session import Session
from waypost_server.workspace.events import Rebuild, Rescan
from waypost_server.workspace.snapshot import FolderSnapshot, Snapshot
from waypost_server.workspace.trained_models import model_for

MOST_SKIPPED = 1000
NAMES_IN_NOTE = 3


class Skipped(msgspec.Struct):
    path: str
    reason: str


class FolderStatus(msgspec.Struct):
    root: str
    files: int
    resources: int
    unranked: dict[str, int]
    commits: int
    components: int
    catalog: int
    trained: bool


class LibraryStatus(msgspec.Struct):
    name: str
    location: str
    components: int


class Unresolved(msgspec.Struct):
    dependency: str
    reason: str
    modules: list[str]
    command: str
    """This would fetch it."""


class Status(msgspec.Struct):
    ready: bool
    files: int
    pending: list[str]
    folders: list[FolderStatus]
    libraries: list[LibraryStatus]
    unresolved: list[Unresolved]
    encoder: bool
    skipped: list[Skipped]
    notes: list[str]
    version: str = __version__


def status(session: Session, params: NoParams) -> Status:
    return status_of(session.snapshot())


def rebuild_index(session: Session, params: NoParams) -> None:
    """The libraries' caches are shared by all workspaces, so those are only checked against their sources."""
    for root in session.roots:
        session.notify(Rebuild(root))
    session.notify(Rescan(None))


def library_notes(snapshot: Snapshot) -> list[str]:
    """Say in a few lines what of the libraries is not searched. `status` lists all of it."""
    problems = list(snapshot.library_problems.items())
    notes = [f"The library {path} is left out: {problem}." for path, problem in problems[:NAMES_IN_NOTE]]
    notes += [f"So are {len(problems) - NAMES_IN_NOTE:,} more; `waypost status` lists them."] * (
        len(problems) > NAMES_IN_NOTE
    )
    if unresolved := _unresolved(snapshot):
        named = ", ".join(f"{each.dependency} ({each.reason})" for each in unresolved[:NAMES_IN_NOTE])
        more = f" and {len(unresolved) - NAMES_IN_NOTE:,} more that `waypost status` lists" * (
            len(unresolved) > NAMES_IN_NOTE
        )
        commands = " and ".join(sorted({f"`{each.command}`" for each in unresolved}))
        notes.append(
            f"Some dependencies could not be resolved: {named}{more}. To fetch what is missing, run {commands}."
        )
    return notes


def _unresolved(snapshot: Snapshot) -> list[Unresolved]:
    found: dict[str, Unresolved] = {}
    for classpath in (each for folder in snapshot.folders for each in folder.classpaths):
        for name, reason in classpath.unresolved.items():
            found.setdefault(name, Unresolved(name, reason, [], classpath.command)).modules.append(
                classpath.folder or "."
            )
    return list(found.values())


def _unranked(folder: FolderSnapshot) -> dict[str, int]:
    """Count by kind, the commonest first."""
    files = folder.corpus.files
    generated = int((files.live & (files.column(Files.role) == Role.GENERATED)).sum())
    bulk = sum(reason == BULK_DATA for reason in folder.skipped.values())
    counts = Counter(folder.unranked) + Counter({"generated or vendored": generated, BULK_DATA: bulk})
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def status_of(snapshot: Snapshot) -> Status:
    models = [model_for(folder.root) for folder in snapshot.folders]
    folders = [
        FolderStatus(
            str(folder.root),
            folder.code_files,
            folder.corpus.files.count - folder.code_files,
            _unranked(folder),
            folder.corpus.commits.count,
            folder.component_count,
            len(folder.catalog.entries),
            model.is_trained,
        )
        for folder, model in zip(snapshot.folders, models, strict=True)
    ]
    libraries = [source for source in snapshot.components.index.sources if source.origin is Origin.LIBRARY]
    skipped = [
        Skipped(path, reason)
        for folder in snapshot.folders
        for path, reason in folder.skipped.items()
        if reason != BULK_DATA
    ]
    skipped += [Skipped(str(path), problem) for path, problem in snapshot.library_problems.items()]
    notes = [
        *(note for folder in snapshot.folders for note in folder.notes),
        *(m.note for m in models),
        *snapshot.notes,
        *library_notes(snapshot),
    ]
    return Status(
        ready=snapshot.is_ready,
        files=sum(folder.files for folder in folders),
        pending=list(snapshot.pending or ["changes"] * snapshot.is_behind),
        folders=folders,
        libraries=[LibraryStatus(each.label, str(each.location), each.components.count) for each in libraries],
        unresolved=_unresolved(snapshot)[:MOST_SKIPPED],
        encoder=snapshot.components.encoder is not None,
        skipped=sorted(skipped, key=lambda file: file.path)[:MOST_SKIPPED],
        notes=list(dict.fromkeys(filter(None, notes))),
    )
