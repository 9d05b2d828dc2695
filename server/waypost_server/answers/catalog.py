"""Looking things up in the catalog, and changing it."""

import os
from collections.abc import Callable, Mapping, Sized
from dataclasses import replace
from pathlib import Path

import msgspec

from waypost_model.components.catalog import Catalog, Entry, default_name
from waypost_model.components.catalog_csv import format_catalog
from waypost_model.components.facets import UNKNOWN
from waypost_model.components.history_facets import HistoryFacets
from waypost_model.errors import InputError, WaypostError
from waypost_model.storage import replacing
from waypost_server.answers.components import location_uri
from waypost_server.workspace.catalog_file import CATALOG_FILE, CatalogFile, read_sheet

NEAREST = 5


class Listed(msgspec.Struct, omit_defaults=True):
    name: str
    location: str
    uri: str
    line: int
    signature: str
    summary: str
    facets: dict[str, str]
    differs: dict[str, str] | None = None
    """In a near miss: the entry's own value of each facet that was asked for otherwise."""


class Entries(msgspec.Struct):
    message: str
    entries: list[Listed]
    changed: bool = False


class LookedUp(msgspec.Struct):
    found: bool
    message: str
    matches: list[Listed]
    nearest: list[Listed]


def lookup(root: Path, catalog: Catalog, facets: Mapping[str, str], limit: int) -> LookedUp:
    if not facets:
        raise InputError("give at least one facet to look up")
    if matches := catalog.exact(facets):
        return LookedUp(True, f"Found {_count(matches)}.", [_listed(root, e) for e in matches[:limit]], [])
    nearest = [
        msgspec.structs.replace(_listed(root, entry), differs=_differences(entry, facets))
        for entry in catalog.nearest(facets, min(limit, NEAREST))
    ]
    return LookedUp(False, "Not found. To add one: waypost catalog add LOCATION --facet NAME=VALUE", [], nearest)


def current(file: CatalogFile) -> Catalog:
    return Catalog([file.locate(entry).entry for entry in file.read().complete().entries])


def list_entries(file: CatalogFile, limit: int | None) -> Entries:
    entries = current(file).entries
    return Entries(f"The catalog has {_count(entries)}.", [_listed(file.root, e) for e in entries[:limit]])


def add(file: CatalogFile, wanted: Entry, history: Callable[[], HistoryFacets]) -> Entries:
    """`history` is called only for a Java entry."""
    entry = _completed(file, wanted, history)
    with file.editing() as draft:
        for existing in draft.entries:
            if existing.location == entry.location and (
                existing.name == entry.name or not wanted.name or entry.java_line
            ):
                return Entries(f"{existing.name} already exists in the catalog.", [_listed(file.root, existing)])
        draft.entries.append(entry)
    return Entries(f"Added {entry.name}.", [_listed(file.root, entry)], changed=True)


def remove(file: CatalogFile, wanted: str) -> Entries:
    """By name or by location; a name that several entries share removes none."""
    with file.editing() as draft:
        entries = draft.entries
        gone = [entry for entry in entries if wanted in (entry.name, entry.location)]
        gone = gone or [entry for entry in entries if _covers(file, entry, wanted)]
        if not gone:
            raise InputError(f"the catalog has no entry with the name or location '{wanted}'")
        if len(gone) > 1:
            places = ", ".join(f"{entry.name} at {entry.location}" for entry in gone[:5])
            raise InputError(f"'{wanted}' fits {_count(gone)} ({places}); give what tells them apart")
        entries.remove(gone[0])
    return Entries(f"Removed {gone[0].name}.", [_listed(file.root, gone[0])], changed=True)


def import_csv(file: CatalogFile, source: Path) -> Entries:
    """All rows or none."""
    incoming = read_sheet(source, str(source)).complete()
    with file.editing() as draft:
        known = {(entry.location, entry.name): entry for entry in draft.entries}
        by_location = {entry.location: entry for entry in draft.entries}
        added: list[Entry] = []
        differing: list[Entry] = []
        for row in incoming.entries:
            entry, is_unnamed = file.locate(row).entry, row.name == default_name(row.location)
            key = entry.location, entry.name
            if not (existing := known.get(key) or (by_location.get(entry.location) if is_unnamed else None)):
                added.append(known.setdefault(key, entry))
            elif _says_otherwise(entry, existing):
                differing.append(existing)
        draft.entries.extend(added)
        draft.extra_headings.extend(incoming.extra_headings)
    skipped = len(incoming.entries) - len(added)
    message = f"Imported {_count(added)}" + (f"; {skipped} already existed." if skipped else ".")
    if differing:
        message += f" The file differs on {_count(differing)}, left unchanged here; edit {CATALOG_FILE} itself."
    return Entries(message, [_listed(file.root, entry) for entry in differing], changed=bool(added))


def as_csv(file: CatalogFile) -> str:
    sheet = file.read().complete()
    return format_catalog(replace(sheet, entries=[file.locate(entry).entry for entry in sheet.entries], titles=()))


def export_csv(file: CatalogFile, target: Path) -> Entries:
    if target.exists() and target.suffix.lower() != ".csv":
        raise InputError(f"{target} exists and is not a .csv file, so it is not overwritten")
    text = as_csv(file)
    try:
        with replacing(target) as stream:
            stream.write(text.encode("utf-8-sig"))  # without the mark, Excel reads UTF-8 as Windows-1252
        target.chmod(target.parent.stat().st_mode & 0o644)
    except OSError as error:
        raise WaypostError(f"cannot write {target}: {error.strerror}") from error
    return Entries(f"Exported the catalog to {target}.", [])


def relative_location(root: Path, base: Path, location: str) -> str:
    """A location typed in the folder `base`, as the catalog stores it: from the root, with `/`."""
    place = Entry("", location).java_line
    path, suffix = (place[0], f":{place[1] + 1}") if place else (location, "")
    typed = Path(os.path.normpath(base / path))
    if location and os.path.lexists(typed) and typed.is_relative_to(root):
        return typed.relative_to(root).as_posix() + suffix
    return location


def _completed(file: CatalogFile, entry: Entry, history: Callable[[], HistoryFacets]) -> Entry:
    name, location, summary = (" ".join(text.split()) for text in (entry.name, entry.location, entry.summary))
    if not location:
        raise InputError("the location is empty")
    if (place := entry.java_line) is None:
        return Entry(name or default_name(location), entry.location.strip(), entry.facets, summary=summary)
    found = file.declaration_at(*place).component
    facets = history().of(found.path) | found.facets | dict(entry.facets)
    return Entry(
        name or found.name,
        f"{found.path}:{found.line + 1}",
        facets,
        file.distinct_signature(found),
        summary or found.summary,
    )


def _says_otherwise(row: Entry, existing: Entry) -> bool:
    """An empty cell says nothing."""
    agrees = row.facets.items() <= existing.facets.items() and row.extras.items() <= existing.extras.items()
    return not agrees or row.summary not in ("", existing.summary)


def _covers(file: CatalogFile, entry: Entry, location: str) -> bool:
    place, extract = Entry("", location).java_line, file.locate(entry).extract
    found = extract.component if extract else None
    return bool(place and found and found.path == place[0] and found.first_line <= place[1] <= found.last_line)


def _differences(entry: Entry, facets: Mapping[str, str]) -> dict[str, str]:
    own = {name: entry.facets.get(name, UNKNOWN) for name in facets}
    return {name: value for name, value in own.items() if value.casefold() != facets[name].casefold()}


def _listed(root: Path, entry: Entry) -> Listed:
    path, line = entry.java_line or (entry.location, 0)
    uri = location_uri(root, path)
    return Listed(entry.name, entry.location, uri, line, entry.signature, entry.summary, dict(entry.facets))


def _count(entries: Sized) -> str:
    return "1 entry" if len(entries) == 1 else f"{len(entries):,} entries"
