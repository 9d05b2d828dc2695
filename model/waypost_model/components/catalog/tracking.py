"""Finding where an entry's code is today. Where that is not certain, the entry is missing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from waypost_model.components.catalog.anchors import (
    anchor_for,
    has_distinctive_body,
    implied_anchor,
    parameter_types_of,
)
from waypost_model.components.catalog.entry import Anchor, Entry, Place, default_name
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.languages.declarations import Kind
from waypost_model.languages.paths import file_stem

MOST_FILES_COMPARED = 30
"""If more files than this declare a name, only those named like the entry's own file are compared with it."""


class Codebase(Protocol):
    """A workspace folder as it is now. Paths are relative to it, and nothing outside it exists."""

    def exists(self, path: str) -> bool: ...

    def components(self, path: str) -> list[ParsedComponent]: ...

    def renamed(self, path: str) -> str | None:
        """Say which file git takes for the successor of one that is gone."""

    def declaring(self, name: str) -> list[str]:
        """List the files that declare a type or a member of this name."""


@dataclass(frozen=True)
class TrackedEntry:
    entry: Entry
    """With the present location, name and signature of its code, and the facets that the code shows."""
    parsed: ParsedComponent | None = None
    missing: bool = False


def track(entry: Entry, code: Codebase) -> TrackedEntry:
    place = entry.place
    if place is None:
        return TrackedEntry(entry)
    exists = code.exists(place.path)
    home = place.path if exists else code.renamed(place.path)
    anchor = (entry.anchor or implied_anchor(entry)) if place.is_in_code else None
    if anchor and (found := _declaration(entry, anchor, place, home, code)):
        return TrackedEntry(_as_it_is_now(entry, anchor, found.component), found)
    if home is None or (anchor and _names_code(entry, place)):
        return TrackedEntry(entry, missing=True)
    return TrackedEntry(entry if exists else replace(entry, location=str(Place(home, place.line))))


def new_anchor(parsed: ParsedComponent, code: Codebase) -> Anchor:
    path = parsed.component.path
    anchor = anchor_for(parsed, code.components(path))
    is_unique = len(_with_fingerprint(anchor, path, path, code)) == 1
    return anchor if is_unique else replace(anchor, fingerprint="")


def _declaration(
    entry: Entry, anchor: Anchor, place: Place, home: str | None, code: Codebase
) -> ParsedComponent | None:
    """The name and the types decide within its own file. Only the fingerprint can lead out of that."""
    in_file = code.components(home) if home else []
    if home and home != place.path:
        old, new = file_stem(place.path), file_stem(home)
        anchor = replace(anchor, name=".".join(new if part == old else part for part in anchor.name.split(".")))
    named = _with_name(entry, anchor, place, in_file)
    if not anchor.fingerprint:
        return named[0] if len(named) == 1 else None
    if unchanged := [each for each in named if anchor_for(each, in_file).fingerprint == anchor.fingerprint]:
        return unchanged[0]
    if named:
        # Its old body under another name means a swap of names, unless it calls that method, which was extracted.
        heirs = [each.component for each in in_file if anchor_for(each, in_file).fingerprint == anchor.fingerprint]
        is_certain = len(named) == 1 and all(f"{heir.simple_name}(" in named[0].code[1:] for heir in heirs)
        return named[0] if is_certain else None
    same_body = _with_fingerprint(anchor, place.path, home, code)
    return same_body[0] if len(same_body) == 1 and _is_successor(anchor, same_body[0], code) else None


def _with_name(entry: Entry, anchor: Anchor, place: Place, in_file: Sequence[ParsedComponent]) -> list[ParsedComponent]:
    """The package is left out of the comparison, since it changes while the file stays the same."""
    names_class = any(
        each.component.kind is Kind.TYPE and each.component.simple_name in anchor.name.split(".") for each in in_file
    )
    found = [each for each in in_file if _ends_alike(anchor.name, each.component.symbol)]
    if not (entry.anchor or entry.signature):
        return found if len(found) < 2 else [each for each in found if each.component.line == place.line]
    found = [each for each in found if parameter_types_of(each.component) == anchor.parameter_types]
    if not names_class and sum(each.component.kind is Kind.TYPE for each in in_file) > 1:
        return [each for each in found if each.component.signature == entry.signature]
    return found


def _ends_alike(one: str, other: str) -> bool:
    return f".{one}".endswith(f".{other}") or f".{other}".endswith(f".{one}")


def _with_fingerprint(anchor: Anchor, old_path: str, home: str | None, code: Codebase) -> list[ParsedComponent]:
    """Search the whole of its own file, and the declarations of its name in other files."""
    name = anchor.name.rpartition(".")[2]
    paths = code.declaring(name)
    if len(paths) > MOST_FILES_COMPARED:
        paths = [path for path in paths if file_stem(path) == file_stem(old_path)]
    return [
        each
        for path in dict.fromkeys(filter(None, [home, *paths]))
        for each in code.components(path)
        if (path == home or each.component.simple_name == name)
        and anchor_for(each, code.components(path)).fingerprint == anchor.fingerprint
    ]


def _is_successor(anchor: Anchor, parsed: ParsedComponent, code: Codebase) -> bool:
    """Besides its body, it must have kept either its class's name, or its own name and types."""
    component, (*owners, name) = parsed.component, anchor.name.split(".")
    same_class = component.class_name == (name if anchor.parameter_types is None else "".join(owners[-1:]))
    same_header = component.simple_name == name and parameter_types_of(component) == anchor.parameter_types
    if has_distinctive_body(parsed, code.components(component.path)):
        return same_class or same_header or (component.kind is Kind.TYPE and anchor.parameter_types is None)
    return same_class and same_header


def _names_code(entry: Entry, place: Place) -> bool:
    """A row with a name of the team's own and no signature only points at a line."""
    is_qualified = file_stem(place.path) in entry.name.split(".")[:-1] and entry.name != default_name(entry.location)
    return bool(entry.anchor or entry.signature or is_qualified)


def _as_it_is_now(entry: Entry, anchor: Anchor, component: Component) -> Entry:
    return replace(
        entry,
        name=component.name if entry.name == anchor.name and "." in entry.name else entry.name,
        location=str(Place(component.path, component.line)),
        facets=component.facets | dict(entry.facets),
        signature=component.signature,
        summary=entry.summary or component.summary,
    )
