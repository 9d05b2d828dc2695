"""Reading CSV as spreadsheets save it, and writing CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

from waypost_model.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 20
_HEADER_WITHIN_CHARACTERS = 100_000
# A quote before a formula's first character makes it text. Quotes that are there already get one more, to come back.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(10_000_000)


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    span: slice
    """Where it stands in the text, with its line ending."""
    cells: Mapping[str, str]
    """By `column_key`."""
    surplus: Sequence[str]
    """The cells that lie beyond the header's."""

    def first(self, *columns: str) -> str:
        """Return the first of these columns' cells that is not empty."""
        return next((self.cells[column] for column in columns if self.cells.get(column)), "")


@dataclass(frozen=True, slots=True)
class Table:
    delimiter: str
    header: TableRow
    """Its cells are the headings as they were written."""
    rows: list[TableRow]
    """Those below the header that are not empty."""


def column_key(heading: str) -> str:
    return " ".join(heading.lower().replace("_", " ").replace("-", " ").split())


def read_table(text: str, landmarks: Sequence[str], cell_text: Callable[[str], str] = str) -> Table:
    """The header is the first row that has one of the `landmarks` as a column. `cell_text` is applied to each cell."""
    delimiter, rows_above = _find_header(text, landmarks)
    lines = io.StringIO(text, newline="").readlines()
    offsets = [0, *accumulate(map(len, lines))]
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    rows: list[TableRow] = []
    keys: list[str] = []
    lines_read = 0
    try:
        for number, written in enumerate(reader):
            cells = [_unguarded(cell_text(cell).strip()) if cell else "" for cell in written]
            if number == rows_above:
                keys = _column_keys(cells)
            if keys and any(cells):
                span, surplus = slice(offsets[lines_read], offsets[reader.line_num]), filter(None, cells[len(keys) :])
                rows.append(TableRow(lines_read + 1, span, dict(zip(keys, cells, strict=False)), list(surplus)))
            lines_read = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {lines_read + 1}: a quotation mark is out of place ({error})") from error
    return Table(delimiter, rows[0], rows[1:])


def written_cell(value: str, delimiter: str = ",") -> str:
    """Quote a cell where CSV needs it, and keep a spreadsheet from taking it for a formula."""
    guarded = f"'{value}" if _FORMULA.match(value) else value
    needs_quotes = any(special in guarded for special in (delimiter, '"', "\n", "\r"))
    return '"' + guarded.replace('"', '""') + '"' if needs_quotes else guarded


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _column_keys(headings: list[str]) -> list[str]:
    """Blank and repeated headings get a key of their own, so that their cells are kept."""
    keys: dict[str, None] = {}
    for number, key in enumerate(map(column_key, headings)):
        keys[key if key and key not in keys else f"{key}#{number}"] = None
    return list(keys)


def _find_header(text: str, landmarks: Sequence[str]) -> tuple[str, int]:
    """Return the delimiter that gives the widest header, and how many rows stand above that header."""
    found = [
        (sum(map(bool, cells)), -place, -order, delimiter)
        for order, delimiter in enumerate(_DELIMITERS)
        for place, cells in enumerate(_first_rows(text, delimiter))
        if any(column_key(cell) in landmarks for cell in cells)
    ]
    if not found:
        raise InputError(f"no header row with a '{landmarks[0]}' column")
    _, place, _, delimiter = max(found)
    return delimiter, -place


def _first_rows(text: str, delimiter: str) -> list[list[str]]:
    start = io.StringIO(text[:_HEADER_WITHIN_CHARACTERS], newline="")
    return list(islice(csv.reader(start, delimiter=delimiter, skipinitialspace=True), _HEADER_WITHIN_ROWS))
