"""The requests that change the catalog. Each changes the rows concerned and nothing else."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from waypost_model.components.catalog.entry import Entry, Place, default_name
from waypost_model.components.catalog.sheet import Sheet
from waypost_model.components.catalog.tracking import TrackedEntry, new_anchor, track
from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.history_facets import HistoryFacets
from waypost_model.components.extract.sources import component_at
from waypost_model.confinement import inside, relative_inside
from waypost_model.errors import InputError
from waypost_server.service.catalog import (
    CatalogParams,
    CatalogTransfer,
    Entries,
    codebase,
    count,
    indexed_folder,
    listed,
)
from waypost_server.service.params import DocumentPosition, facets_in
from waypost_server.service.session import Session
from waypost_server.service.uris import file_named, required_path
from waypost_server.workspace.catalog_file import (
    CATALOG_FILE,
    CatalogEdit,
    copyable,
    editing,
    naming,
    read_sheet,
)
from waypost_server.workspace.codebase import FolderCodebase
from waypost_server.workspace.events import FilesChanged

_MOST_NAMED = 5


class EntryParams(CatalogParams):
    location: str | DocumentPosition
    """To edit or remove an entry, its name will do as well."""


class CatalogAdd(EntryParams):
    name: str = ""
    summary: str = ""
    dry_run: bool = False
    """Only say what would be added."""


class CatalogChange(EntryParams):
    """What is None stays as it is. A facet that is empty or `unknown` is cleared."""

    name: str | None = None
    summary: str | None = None
    new_location: str | DocumentPosition | None = None


def add(session: Session, params: CatalogAdd) -> Entries:
    root, location = _root_and_location(session, params, params.location)
    code = codebase(session, root)
    declared = Entry(_one_line(params.name), location, facets_in(params.facets), summary=_one_line(params.summary))
    entry, parsed = _pointed_at(session, root, code, declared, location)
    with _editing(session, root) as edit:
        for existing in (track(each, code) for each in edit.sheet.entries):
            is_same = existing.entry.name == entry.name or not declared.name or parsed
            if existing.entry.location == entry.location and not existing.missing and is_same:
                message = f"{existing.entry.name} already exists in the catalog; `waypost catalog edit` changes it."
                return Entries(message, [listed(root, existing)], exists=True)
        if params.dry_run:
            return Entries(f"This would add {entry.name}.", [listed(root, track(entry, code))])
        if parsed:
            entry = _with_derived_values(session, root, entry, parsed, edit.sheet)
        with naming(CATALOG_FILE):
            edit.result = edit.sheet.added([entry])
    return Entries(f"Added {entry.name}.", [listed(root, track(entry, code))], changed=True)


def edit(session: Session, params: CatalogChange) -> Entries:
    """The row is also brought up to date with where its code is now."""
    root, wanted = _root_and_location(session, params, params.location)
    code, facets = codebase(session, root), facets_in(params.facets, may_clear=True)
    with _editing(session, root) as edit:
        number, tracked = _chosen(edit.sheet, code, wanted)
        entry = stored = edit.sheet.entries[number]
        if params.new_location is not None or not tracked.missing:
            target = tracked.entry.location if params.new_location is None else params.new_location
            other_root, location = _root_and_location(session, params, target)
            if params.new_location is not None and other_root != root:
                raise InputError(f"the new location is outside {root}")
            entry = _relocated(session, root, code, stored, tracked, location)
        entry = replace(
            entry,
            name=entry.name if params.name is None else _one_line(params.name) or entry.name,
            summary=entry.summary if params.summary is None else _one_line(params.summary),
            facets={name: value for name, value in {**entry.facets, **facets}.items() if value},
        )
        if entry != stored:
            with naming(CATALOG_FILE):
                edit.result = edit.sheet.changed(number, entry)
    message = f"{entry.name} is unchanged." if entry == stored else f"Changed {entry.name}."
    return Entries(message, [listed(root, track(entry, code))], changed=entry != stored)


def remove(session: Session, params: EntryParams) -> Entries:
    root, wanted = _root_and_location(session, params, params.location)
    with _editing(session, root) as edit:
        number, tracked = _chosen(edit.sheet, codebase(session, root), wanted)
        edit.result = edit.sheet.removed(number)
    return Entries(f"Removed {tracked.entry.name}.", [listed(root, tracked)], changed=True)


def import_csv(session: Session, params: CatalogTransfer) -> Entries:
    """It takes all rows or none, and changes no entry that exists."""
    root = session.root_of(params.root)
    source, code = file_named(root, params.file), codebase(session, root)
    incoming = copyable(read_sheet(source, str(source)), str(source))
    with _editing(session, root) as edit:
        present = [track(entry, code) for entry in edit.sheet.entries]
        known = {(each.entry.location, each.entry.name): each for each in present}
        by_location = {each.entry.location: each for each in present}
        added: list[Entry] = []
        differing: list[TrackedEntry] = []
        for row in incoming:
            tracked, is_unnamed = track(row, code), row.name == default_name(row.location)
            key = tracked.entry.location, tracked.entry.name
            if not (existing := known.get(key) or (by_location.get(key[0]) if is_unnamed else None)):
                known[key] = tracked
                added.append(row)
            elif _says_otherwise(row, existing.entry):
                differing.append(existing)
        with naming(CATALOG_FILE):
            edit.result = edit.sheet.added(added) if added else None
    skipped = len(incoming) - len(added)
    message = f"Imported {count(added)}" + (f"; {skipped} already existed." if skipped else ".")
    if differing:
        message += f" The file differs on {count(differing)}, left unchanged here; use `waypost catalog edit`."
    return Entries(message, [listed(root, each) for each in differing], changed=bool(added))


def relative_location(root: Path, base: Path, location: str) -> str:
    """Turn a location that was typed in the folder `base` into the catalog's form: from the root, with `/`."""
    if location and (place := Place.of(location)) and os.path.lexists(base / place.path):
        return str(Place(relative_inside(root, base / place.path) or place.path, place.line))
    return location


@contextmanager
def _editing(session: Session, root: Path) -> Iterator[CatalogEdit]:
    with editing(root) as edit:
        yield edit
    session.notify(FilesChanged(root, frozenset({CATALOG_FILE})))


def _root_and_location(session: Session, params: CatalogParams, location: str | DocumentPosition) -> tuple[Path, str]:
    if isinstance(location, str):
        root = session.root_of(params.root)
        return root, relative_location(root, root, location.strip())
    root = session.root_of(location.uri)
    return root, str(Place(relative_inside(root, required_path(location.uri)) or "", location.position.line))


def _pointed_at(
    session: Session, root: Path, code: FolderCodebase, entry: Entry, location: str
) -> tuple[Entry, ParsedComponent | None]:
    """Point an entry at a location, which must exist, and anchor it to the declaration there."""
    if not location:
        raise InputError("the location is empty")
    if (place := Place.of(location)) and not code.exists(place.path):
        is_outside = not inside(root, place.path)
        raise InputError(f"{place.path} is outside {root}" if is_outside else f"there is no file {place.path}")
    if not (place and place.is_in_code):
        return replace(entry, name=entry.name or default_name(location), location=location, anchor=None), None
    if (parsed := component_at(code.components(place.path), place.line or 0)) is None:
        raise InputError(f"no method or type is declared at {place}")
    component, anchor, folder = parsed.component, new_anchor(parsed, code), indexed_folder(session, root)
    if not (folder and folder.has_all_files):  # its body may have a twin in a file that is not indexed yet
        anchor = replace(anchor, fingerprint="")
    return replace(
        entry, name=entry.name or component.name, location=str(Place(component.path, component.line)), anchor=anchor
    ), parsed


def _with_derived_values(session: Session, root: Path, entry: Entry, parsed: ParsedComponent, sheet: Sheet) -> Entry:
    """What the code shows is stored only in columns that the file has, since it can always be derived again."""
    component, folder = parsed.component, indexed_folder(session, root)
    derived = (HistoryFacets(folder.corpus.history).of(component.path) if folder else {}) | component.facets
    return replace(
        entry,
        facets={name: value for name, value in derived.items() if sheet.has_column(name)} | dict(entry.facets),
        signature=component.signature * sheet.has_column("signature"),
        summary=entry.summary or component.summary * sheet.has_column("summary"),
    )


def _relocated(
    session: Session, root: Path, code: FolderCodebase, stored: Entry, tracked: TrackedEntry, location: str
) -> Entry:
    if location == tracked.entry.location and not (tracked.parsed or tracked.missing):
        return replace(stored, location=location)  # it only points at a line, and goes on doing so
    implied = (stored.anchor and stored.anchor.name, default_name(stored.location))
    entry, parsed = _pointed_at(
        session, root, code, replace(stored, name="" if stored.name in implied else stored.name), location
    )
    return replace(
        entry,
        signature=parsed.component.signature
        if parsed and stored.signature
        else ""
        if stored.anchor
        else stored.signature,
    )


def _chosen(sheet: Sheet, code: FolderCodebase, wanted: str) -> tuple[int, TrackedEntry]:
    """Find the one entry with this name or location. What it is now counts before what its row says."""
    tracked = [track(entry, code) for entry in sheet.entries]
    tests: tuple[Callable[[TrackedEntry, Entry], bool], ...] = (
        lambda each, row: (
            wanted in (each.entry.name, each.entry.location) and not (each.missing and wanted == row.location)
        ),
        lambda each, row: _covers(each, wanted),
        lambda each, row: wanted in (row.name, row.location),
    )
    for test in tests:
        if numbers := [number for number, pair in enumerate(zip(tracked, sheet.entries, strict=True)) if test(*pair)]:
            break
    else:
        raise InputError(f"the catalog has no entry with the name or location '{wanted}'")
    if len(numbers) > 1:
        places = ", ".join(f"{tracked[n].entry.name} at {tracked[n].entry.location}" for n in numbers[:_MOST_NAMED])
        raise InputError(f"'{wanted}' fits {count(numbers)} ({places}); give what tells them apart")
    return numbers[0], tracked[numbers[0]]


def _covers(tracked: TrackedEntry, location: str) -> bool:
    place, found = Place.of(location), tracked.parsed and tracked.parsed.component
    if not (place and place.line is not None and found):
        return False
    return found.path == place.path and found.first_line <= place.line <= found.last_line


def _says_otherwise(row: Entry, existing: Entry) -> bool:
    """An empty cell says nothing."""
    agrees = row.facets.items() <= existing.facets.items() and row.extras.items() <= existing.extras.items()
    return not agrees or row.summary not in ("", existing.summary)


def _one_line(text: str) -> str:
    return " ".join(text.split())
