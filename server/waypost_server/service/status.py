"""The requests about the index itself: what is indexed, skipped and still pending, and rebuilding it."""

import msgspec

from waypost_model import __version__
from waypost_model.components.index.component_source import Origin
from waypost_server.service.params import NoParams
from waypost_server.service.session import Session
from waypost_server.workspace.events import Rebuild, Rescan
from waypost_server.workspace.snapshot import Snapshot
from waypost_server.workspace.trained_models import model_for

MOST_SKIPPED = 1000


class Skipped(msgspec.Struct):
    path: str
    reason: str


class FolderStatus(msgspec.Struct):
    root: str
    files: int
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


def status_of(snapshot: Snapshot) -> Status:
    models = [model_for(folder.root) for folder in snapshot.folders]
    folders = [
        FolderStatus(
            str(folder.root),
            folder.corpus.files.count,
            folder.corpus.commits.count,
            folder.component_count,
            len(folder.catalog.entries),
            model.is_trained,
        )
        for folder, model in zip(snapshot.folders, models, strict=True)
    ]
    libraries = [source for source in snapshot.components.index.sources if source.origin is Origin.LIBRARY]
    skipped = [Skipped(path, reason) for folder in snapshot.folders for path, reason in folder.skipped.items()]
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
