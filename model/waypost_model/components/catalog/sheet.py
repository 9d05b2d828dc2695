"""The catalog as a CSV file: its rows as entries, and changes of entries as changes of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

from waypost_model.components.catalog.entry import Anchor, Entry, default_name
from waypost_model.components.facets import SEARCHABLE, UNKNOWN, facet_name, facet_value
from waypost_model.errors import InputError
from waypost_model.text.table_file import LosslessText, TableFile
from waypost_model.text.tables import TableRow, column_key, written_cell

MOST_REPORTED = 5

_PLAIN_COLUMNS = ("name", "location", "signature", "summary")
_HEADER = ",".join([*_PLAIN_COLUMNS, *SEARCHABLE]) + "\n"
_HEADER_FOR_BLANK_FILE = _HEADER.replace("name", '"name"', 1)
"""The quotes tell it from a header that the team wrote, so that it can go again with the last entry."""
_value = cache(facet_value)


@dataclass(frozen=True)
class Sheet:
    """Each edit returns the file's new bytes, in which only the rows concerned differ."""

    file: TableFile
    entries: Sequence[Entry]
    rows: Sequence[TableRow]
    """The row of each entry."""
    problems: Sequence[str]
    """A message for each row that could not be read."""

    @classmethod
    def of(cls, data: bytes | None) -> Self:
        """None stands for a file that does not exist yet."""
        source = LosslessText.of(_HEADER.encode() if data is None else data)
        if not source.text.strip():
            source = replace(source, text=_HEADER_FOR_BLANK_FILE + source.text)
        file = TableFile.of(source, "location")
        facets, extras = _columns(file)
        entries, rows, problems = [], [], []
        for row in file.table.rows:
            try:
                entries.append(_entry(row, facets, extras))
                rows.append(row)
            except InputError as error:
                problems.append(f"line {row.line}: {error}")
        return cls(file, entries, rows, problems)

    def check_complete(self) -> None:
        """A row that was not read might be the very entry that a command is about."""
        if self.problems:
            more = len(self.problems) - MOST_REPORTED
            raise InputError("; ".join(self.problems[:MOST_REPORTED]) + (f"; and {more} more" if more > 0 else ""))

    def has_column(self, name: str) -> bool:
        return name in self._facet_columns or self.file.has_column(name)

    def added(self, entries: Sequence[Entry]) -> bytes:
        return self.file.appended([self._cells(entry) for entry in entries])

    def changed(self, number: int, entry: Entry) -> bytes:
        old, new = self._cells(self.entries[number]), self._cells(entry)
        differing = {heading: new.get(heading, "") for heading in old | new if old.get(heading) != new.get(heading)}
        return self.file.changed(self.rows[number], differing)

    def removed(self, number: int) -> bytes:
        source, row = self.file.source, self.rows[number]
        if len(self.rows) == 1 and source.text[: row.span.start] == _HEADER_FOR_BLANK_FILE:
            return source.spliced((slice(0, row.span.stop), ""))
        return self.file.without(row)

    def _cells(self, entry: Entry) -> dict[str, str]:
        cells = _cells(entry, "signature" if self.has_column("signature") else "location")
        if not self.has_column("name") and entry.name == _implied_name(entry.location, entry.anchor):
            del cells["name"]
        return {self._facet_columns.get(heading, heading): value for heading, value in cells.items()}

    @cached_property
    def _facet_columns(self) -> dict[str, str]:
        return _columns(self.file)[0]


def format_catalog(entries: Sequence[Entry]) -> str:
    """Write entries as a new file in the standard form."""
    extras = dict.fromkeys(heading for entry in entries for heading in entry.extras)
    headings = [*_PLAIN_COLUMNS, *SEARCHABLE, *extras]
    rows = ([cells.get(heading, "") for heading in headings] for cells in (_cells(e, "signature") for e in entries))
    return "".join(",".join(map(written_cell, row)) + "\n" for row in (headings, *rows))


def _cells(entry: Entry, anchor_column: str) -> dict[str, str]:
    """The anchor needs no column of its own, so adding an entry to any catalog changes one row."""
    cells = {column: getattr(entry, column) for column in _PLAIN_COLUMNS}
    if entry.anchor:
        cells[anchor_column] = f"{cells[anchor_column]} {entry.anchor}".lstrip()
    return cells | dict(entry.facets) | dict(entry.extras)


def _columns(file: TableFile) -> tuple[dict[str, str], dict[str, str]]:
    """Return the key of each facet's column, and the heading of each of the team's own columns by its key."""
    headings = file.table.header.cells
    # Of two columns for one facet, such as `licence` and `License`, the second counts as the team's own.
    facets = {name: key for key in reversed(list(headings)) if (name := facet_name(key))}
    extras, taken = {}, {*facets.values(), *_PLAIN_COLUMNS}
    for number, (key, heading) in enumerate(headings.items(), 1):
        if key not in taken:
            is_distinct = key == column_key(heading) and not facet_name(key)
            extras[key] = heading if is_distinct else f"{heading or 'column'} {number}"
    return facets, extras


def _entry(row: TableRow, facets: Mapping[str, str], extras: Mapping[str, str]) -> Entry:
    if row.surplus:
        raise InputError("more cells than the header has columns")
    (location, in_location), (signature, in_signature) = (Anchor.split_from(row.first(c)) for c in _PLAIN_COLUMNS[1:3])
    if not location:
        raise InputError("the location is empty")
    known = {name: cell for name, key in facets.items() if (cell := row.first(key)).lower() not in ("", UNKNOWN)}
    return Entry(
        row.first("name") or _implied_name(location, in_signature or in_location),
        location,
        {name: _value(name, cell) for name, cell in known.items()},
        signature,
        row.first("summary"),
        {heading: row.first(key) for key, heading in extras.items() if row.first(key)},
        in_signature or in_location,
    )


def _implied_name(location: str, anchor: Anchor | None) -> str:
    return anchor.name if anchor else default_name(location)
