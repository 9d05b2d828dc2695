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


class Status(msgspec.Struct):
    ready: bool
    files: int
    pending: list[str]
    folders: list[FolderStatus]
    libraries: list[LibraryStatus]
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
    notes = [
        *(note for folder in snapshot.folders for note in folder.notes),
        *(m.note for m in models),
        *snapshot.notes,
    ]
    return Status(
        ready=snapshot.is_ready,
        files=sum(folder.files for folder in folders),
        pending=list(snapshot.pending or ["changes"] * snapshot.is_behind),
        folders=folders,
        libraries=[LibraryStatus(each.label, str(each.location), each.components.count) for each in libraries],
        encoder=snapshot.components.encoder is not None,
        skipped=sorted(skipped, key=lambda file: file.path)[:MOST_SKIPPED],
        notes=list(dict.fromkeys(filter(None, notes))),
    )
