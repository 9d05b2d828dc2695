"""The catalog as CSV."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from waypost_model.components.catalog import Entry, default_name
from waypost_model.components.facets import SEARCHABLE, UNKNOWN, facet_name, facet_value
from waypost_model.errors import InputError
from waypost_model.text.tables import Table, TableRow, column_key, read_table, write_table

MOST_REPORTED = 5

_PLAIN_COLUMNS = ("name", "location", "signature", "summary")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: .*)?$", re.MULTILINE)
_value = cache(facet_value)


@dataclass(frozen=True)
class Sheet:
    """A catalog file: its entries, and what else must survive when it is written again."""

    entries: Sequence[Entry] = ()
    titles: Sequence[Sequence[str]] = ()
    extra_headings: Sequence[str] = ()
    problems: Sequence[str] = field(default=())
    """A line for each row that could not be read."""

    def complete(self) -> "Sheet":
        """Itself, if every row was read: only then is it safe to write back."""
        if self.problems:
            more = len(self.problems) - MOST_REPORTED
            raise InputError("; ".join(self.problems[:MOST_REPORTED]) + (f"; and {more} more" if more > 0 else ""))
        return self


def parse_catalog(text: str, source: str) -> Sheet:
    if not text.strip():
        return Sheet()
    if conflict := _CONFLICT.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise InputError(f"{source}, line {line}: an unresolved merge conflict; resolve it first")
    try:
        table = read_table(text, ["location"])
    except InputError as error:
        raise InputError(f"{source}, {error}") from error
    # Of two columns for one facet, such as `licence` and `License`, the second is kept as the team's own.
    facets = {name: key for key in reversed(table.headings) if (name := facet_name(key))}
    extras = _extra_columns(table, facets)
    entries, problems = [], []
    for row in table.rows:
        try:
            entries.append(_entry(row, facets, extras))
        except InputError as error:
            problems.append(f"{source}, line {row.line}: {error}")
    return Sheet(entries, table.titles, list(extras.values()), problems)


def format_catalog(sheet: Sheet) -> str:
    extras = list(dict.fromkeys([*sheet.extra_headings, *(h for entry in sheet.entries for h in entry.extras)]))
    rows = (
        [
            *(getattr(entry, column) for column in _PLAIN_COLUMNS),
            *(entry.facets.get(name, "") for name in SEARCHABLE),
            *(entry.extras.get(heading, "") for heading in extras),
        ]
        for entry in sheet.entries
    )
    return write_table([*sheet.titles, [*_PLAIN_COLUMNS, *SEARCHABLE, *extras], *rows])


def _extra_columns(table: Table, facets: dict[str, str]) -> dict[str, str]:
    extras, taken = {}, {*facets.values(), *_PLAIN_COLUMNS}
    for number, (key, heading) in enumerate(table.headings.items(), 1):
        if key not in taken and (heading or any(row.first(key) for row in table.rows)):
            extras[key] = f"{heading or 'column'} {number}" if key != column_key(heading) else heading
    return extras


def _entry(row: TableRow, facets: dict[str, str], extras: dict[str, str]) -> Entry:
    if row.surplus:
        raise InputError("more cells than the header has columns")
    if not (location := row.first("location")):
        raise InputError("the location is empty")
    known = {name: cell for name, key in facets.items() if (cell := row.first(key)).lower() not in ("", UNKNOWN)}
    return Entry(
        row.first("name") or default_name(location),
        location,
        {name: _value(name, cell) for name, cell in known.items()},
        row.first("signature"),
        row.first("summary"),
        {heading: row.first(key) for key, heading in extras.items() if row.first(key)},
    )
