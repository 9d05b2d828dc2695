"""The requests that read the catalog."""

from collections.abc import Mapping, Sized
from dataclasses import replace
from pathlib import Path

import msgspec

from waypost_model.components.catalog.entry import Place
from waypost_model.components.catalog.lookup import Catalog
from waypost_model.components.catalog.sheet import format_catalog
from waypost_model.components.catalog.tracking import TrackedEntry, track
from waypost_model.components.facets import UNKNOWN
from waypost_model.confinement import real_path
from waypost_model.errors import InputError, WaypostError
from waypost_model.localize.corpus import Corpus
from waypost_model.storage import write_users_file
from waypost_server.service.params import GivenFacets, Limited, facets_in
from waypost_server.service.session import Session
from waypost_server.service.uris import file_named, location_uri
from waypost_server.workspace.catalog_file import CATALOG_FILE, copyable, read_catalog
from waypost_server.workspace.codebase import FolderCodebase
from waypost_server.workspace.snapshot import FolderSnapshot
from waypost_server.workspace.trained_models import facet_vectors_for
from waypost_server.workspace.workspace import FOR_LOCALIZATION

NEAREST = 5


class CatalogParams(Limited, kw_only=True):
    root: str | None = None
    """The URI of a workspace folder or of a file in one. The default is the first folder."""
    facets: GivenFacets = None


class CatalogTransfer(CatalogParams):
    file: str
    """A URI, or a path from the root."""


class Listed(msgspec.Struct, omit_defaults=True):
    name: str
    location: str
    uri: str
    line: int
    signature: str
    summary: str
    facets: dict[str, str]
    missing: bool
    differs: dict[str, str] | None = None
    """In a near miss, the entry's own value of each facet that was asked for otherwise."""


class Entries(msgspec.Struct):
    message: str
    entries: list[Listed]
    changed: bool = False
    exists: bool = False
    """Whether what was to be added is there already."""


class LookedUp(msgspec.Struct):
    found: bool
    message: str
    matches: list[Listed]
    nearest: list[Listed]


def lookup(session: Session, params: CatalogParams) -> LookedUp:
    root, facets = session.root_of(params.root), facets_in(params.facets)
    if not facets:
        raise InputError("give at least one facet to look up")
    catalog, caveat = _current(session, root)
    if matches := catalog.exact(facets):
        return LookedUp(True, f"Found {count(matches)}.{caveat}", [listed(root, e) for e in matches[: params.most]], [])
    vectors = facet_vectors_for(root)
    nearest = [
        msgspec.structs.replace(listed(root, each), differs=_differences(each.entry.facets, facets))
        for each in catalog.nearest(facets, min(params.most, NEAREST), vectors.weights)
    ]
    message = f"Not found.{caveat} {vectors.note}".rstrip()
    return LookedUp(False, f"{message} To add one: waypost catalog add LOCATION --facet NAME=VALUE", [], nearest)


def list_entries(session: Session, params: CatalogParams) -> Entries:
    root = session.root_of(params.root)
    catalog, caveat = _current(session, root)
    missing = sum(each.missing for each in catalog.entries)
    message = f"The catalog has {count(catalog.entries)}" + (f", {missing:,} of them missing." if missing else ".")
    return Entries(message + caveat, [listed(root, each) for each in catalog.entries[: params.limit]])


def as_csv(session: Session, root: Path) -> str:
    """Entries are written with their present locations."""
    code, stored = codebase(session, root), copyable(read_catalog(root))
    return format_catalog([replace(entry, location=track(entry, code).entry.location) for entry in stored])


def export_csv(session: Session, params: CatalogTransfer) -> Entries:
    root = session.root_of(params.root)
    target = file_named(root, params.file)
    try:
        if (real := real_path(target)).exists() and not (real.is_file() and real.suffix.lower() == ".csv"):
            raise InputError(f"{real} exists and is not a .csv file, so it is not overwritten")
        if target.is_symlink() and real.suffix.lower() != ".csv":
            raise InputError(f"{target} is a link to {real}, which is not a .csv file")
        if real == real_path(root / CATALOG_FILE):
            raise InputError(f"{target} is the catalog itself, so it is not overwritten")
        write_users_file(target, as_csv(session, root).encode("utf-8-sig"))  # without the mark, Excel misreads UTF-8
    except OSError as error:
        raise WaypostError(f"cannot write {target}: {error.strerror}") from error
    return Entries(f"Exported the catalog to {target}.", [])


def indexed_folder(session: Session, root: Path) -> FolderSnapshot | None:
    return next((folder for folder in session.snapshot(FOR_LOCALIZATION).folders if folder.root == root), None)


def codebase(session: Session, root: Path) -> FolderCodebase:
    def corpus() -> Corpus:
        return folder.corpus if (folder := indexed_folder(session, root)) else Corpus.empty()

    return FolderCodebase(root, session.buffers_in(root), corpus)


def listed(root: Path, tracked: TrackedEntry) -> Listed:
    entry = tracked.entry
    path, line = entry.place or Place(entry.location, None)
    uri, facets = location_uri(root, path), dict(entry.facets)
    return Listed(entry.name, entry.location, uri, line or 0, entry.signature, entry.summary, facets, tracked.missing)


def count(entries: Sized) -> str:
    return "1 entry" if len(entries) == 1 else f"{len(entries):,} entries"


def _current(session: Session, root: Path) -> tuple[Catalog, str]:
    """Return the catalog, which a server has ready, and a caveat to append to the message."""
    snapshot = session.snapshot(needs=())
    if (
        (folder := snapshot.folder_of(root))
        and folder.root == root
        and folder.is_catalog_current
        and not snapshot.is_behind
    ):
        return folder.catalog, ""
    code = codebase(session, root)
    catalog = Catalog([track(entry, code) for entry in copyable(read_catalog(root))])
    is_unsure = code.has_used_index and not ((folder := indexed_folder(session, root)) and folder.complete)
    return catalog, " Indexing is under way, so an entry whose code has moved may seem missing." * is_unsure


def _differences(own: Mapping[str, str], asked: Mapping[str, str]) -> dict[str, str]:
    values = {name: own.get(name, UNKNOWN) for name in asked}
    return {name: value for name, value in values.items() if value.casefold() != asked[name].casefold()}
