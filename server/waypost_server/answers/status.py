"""What is indexed, skipped and still pending."""

import msgspec

from waypost_model import __version__
from waypost_model.localize.model import shipped_model
from waypost_server.workspace.workspace import Snapshot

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


def status_of(snapshot: Snapshot) -> Status:
    folders = [
        FolderStatus(
            str(folder.root),
            folder.corpus.files.count,
            folder.corpus.commits.count,
            components=folder.shelves[0].components.count,
            catalog=folder.shelves[1].components.count,
            trained=folder.models.model is not shipped_model(),
        )
        for folder in snapshot.folders
    ]
    shelves = [shelf for shelf in snapshot.stock.shelves if shelf.is_library]
    skipped = [Skipped(path, reason) for folder in snapshot.folders for path, reason in folder.skipped.items()]
    notes = [*(note for folder in snapshot.folders for note in folder.notes), *snapshot.notes]
    return Status(
        ready=not snapshot.pending,
        files=sum(folder.files for folder in folders),
        pending=list(snapshot.pending),
        folders=folders,
        libraries=[LibraryStatus(shelf.origin, str(shelf.location), shelf.components.count) for shelf in shelves],
        encoder=snapshot.encoder is not None,
        skipped=sorted(skipped, key=lambda file: file.path)[:MOST_SKIPPED],
        notes=list(dict.fromkeys(notes)),
    )
