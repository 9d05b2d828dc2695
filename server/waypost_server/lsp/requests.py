"""Waypost's own requests. A handler converts, asks the core, and converts back; all run off the event loop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waypost_model.components.catalog import Entry
from waypost_model.components.facets import SEARCHABLE, checked_facets
from waypost_model.components.history_facets import HistoryFacets
from waypost_model.errors import InputError
from waypost_model.history.past import Lineage, Past
from waypost_model.index.snapshot import Index
from waypost_model.text.report import parse_report
from waypost_server.answers import catalog
from waypost_server.answers.components import Found, Wish, find_components
from waypost_server.answers.localization import Localized, localize_bug
from waypost_server.answers.status import Status, status_of
from waypost_server.lsp import params as p
from waypost_server.lsp.session import Session
from waypost_server.lsp.uris import path_of, required_path
from waypost_server.workspace.catalog_file import CATALOG_FILE, CatalogFile


def localize(ls: Session, params: p.LocalizeBug) -> Localized:
    return localize_bug(ls.snapshot, parse_report(params.report), params.most, ls.encoding)


def find(ls: Session, params: p.FindComponents) -> Found:
    like = (ls.document(params.like.uri), params.like.position.line) if params.like else None
    caller = ls.document(params.caller) if params.caller else None
    wish = Wish(params.query or "", like, _facets(params.facets), caller)
    return find_components(ls.snapshot, wish, params.most, ls.encoding)


def status(ls: Session, params: p.Nothing) -> Status:
    return status_of(ls.snapshot)


def facets(ls: Session, params: p.Nothing) -> dict[str, tuple[str, ...]]:
    return SEARCHABLE


def rebuild(ls: Session, params: p.Nothing) -> None:
    ls.writer.rebuild()


def catalog_lookup(ls: Session, params: p.CatalogParams) -> catalog.LookedUp:
    file = _catalog_file(ls, params.root)
    folder = ls.snapshot.folder_of(file.root)
    known = folder.catalog if folder and not ls.writer.has_unread_changes else None
    entries = known or catalog.current(file)
    return catalog.lookup(file.root, entries, _facets(params.facets), params.most)


def catalog_list(ls: Session, params: p.CatalogParams) -> catalog.Entries:
    return catalog.list_entries(_catalog_file(ls, params.root), params.limit)


def catalog_add(ls: Session, params: p.CatalogEntry) -> catalog.Entries:
    file, location = _entry_in(ls, params)
    entry = Entry(params.name, location, _facets(params.facets), summary=params.summary)
    folder = ls.snapshot.folder_of(file.root)
    past = folder.corpus.past if folder else Past(Lineage(Index()), Index(), Index())
    return _noting(ls, file, catalog.add(file, entry, lambda: HistoryFacets(past)))


def catalog_remove(ls: Session, params: p.CatalogEntry) -> catalog.Entries:
    file, location = _entry_in(ls, params)
    return _noting(ls, file, catalog.remove(file, location))


def catalog_import(ls: Session, params: p.CatalogTransfer) -> catalog.Entries:
    file = _catalog_file(ls, params.root)
    return _noting(ls, file, catalog.import_csv(file, path_of(params.file) or file.root / params.file))


def catalog_export(ls: Session, params: p.CatalogTransfer) -> catalog.Entries:
    file = _catalog_file(ls, params.root)
    return catalog.export_csv(file, path_of(params.file) or file.root / params.file)


@dataclass(frozen=True)
class Request:
    params: type
    answer: Callable[[Session, Any], object]
    text_field: str = ""
    """As a command, it may be given a bare string for this field."""


REQUESTS = {
    "waypost/localizeBug": Request(p.LocalizeBug, localize, "report"),
    "waypost/findComponents": Request(p.FindComponents, find, "query"),
    "waypost/status": Request(p.Nothing, status),
    "waypost/facets": Request(p.Nothing, facets),
    "waypost/rebuildIndex": Request(p.Nothing, rebuild),
    "waypost/catalogLookup": Request(p.CatalogParams, catalog_lookup),
    "waypost/catalogList": Request(p.CatalogParams, catalog_list),
    "waypost/catalogAdd": Request(p.CatalogEntry, catalog_add, "location"),
    "waypost/catalogRemove": Request(p.CatalogEntry, catalog_remove, "location"),
    "waypost/catalogImport": Request(p.CatalogTransfer, catalog_import, "file"),
    "waypost/catalogExport": Request(p.CatalogTransfer, catalog_export, "file"),
}


def _facets(given: Mapping[str, str | int] | None) -> dict[str, str]:
    return checked_facets((name, str(value)) for name, value in (given or {}).items())


def _catalog_file(ls: Session, uri: str | None) -> CatalogFile:
    inside = required_path(uri) if uri else None
    roots = [root for root in ls.roots if inside is None or inside.is_relative_to(root)]
    if not roots:
        raise InputError(f"{inside} is in no workspace folder" if inside else "no folder is open")
    root = max(roots, key=lambda root: len(root.parts)) if inside else roots[0]
    texts = ((path, text) for path, text in ls.texts.copy().items() if isinstance(path, Path))
    return CatalogFile(
        root, {path.relative_to(root).as_posix(): text for path, text in texts if path.is_relative_to(root)}
    )


def _entry_in(ls: Session, params: p.CatalogEntry) -> tuple[CatalogFile, str]:
    if isinstance(params.location, str):
        file = _catalog_file(ls, params.root)
        return file, catalog.relative_location(file.root, file.root, params.location)
    file = _catalog_file(ls, params.location.uri)
    path = required_path(params.location.uri).relative_to(file.root).as_posix()
    return file, f"{path}:{params.location.position.line + 1}"


def _noting(ls: Session, file: CatalogFile, answer: catalog.Entries) -> catalog.Entries:
    ls.writer.report_change(file.root, CATALOG_FILE)
    return answer
