"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from waypost_model.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 20
# A quote before a formula's first character makes it text; quotes already there get one more, to come back.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(10_000_000)


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    cells: Mapping[str, str]
    """By `column_key`."""
    surplus: Sequence[str]
    """Cells beyond the header's."""

    def first(self, *columns: str) -> str:
        return next((self.cells[column] for column in columns if self.cells.get(column)), "")


@dataclass(frozen=True, slots=True)
class Table:
    titles: list[list[str]]
    """Rows above the header."""
    headings: dict[str, str]
    """By `column_key`, each heading as it was written."""
    rows: list[TableRow]


def column_key(heading: str) -> str:
    return " ".join(heading.lower().replace("_", " ").replace("-", " ").split())


def read_table(text: str, landmarks: Sequence[str]) -> Table:
    """The header is the first row that has one of the `landmarks` as a column."""
    delimiter, place = _find_header(text, landmarks)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True)
    rows, line = [], 1
    try:
        above = [_read_cells(cells) for cells in islice(reader, place)]
        headings = _headings(_read_cells(next(reader)))
        line = reader.line_num + 1
        for cells in map(_read_cells, reader):
            if any(cells):
                surplus = list(filter(None, cells[len(headings) :]))
                rows.append(TableRow(line, dict(zip(headings, cells, strict=False)), surplus))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quotation mark is out of place ({error})") from error
    titles = [cells for cells in above if any(cells) and not cells[0].lower().startswith("sep=")]
    return Table(titles, headings, rows)


def write_table(rows: Iterable[Sequence[str]]) -> str:
    output = io.StringIO()
    guarded = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(output, lineterminator="\n").writerows(guarded)
    return output.getvalue()


def _read_cells(cells: list[str]) -> list[str]:
    return [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in map(str.strip, cells)]


def _headings(cells: list[str]) -> dict[str, str]:
    """Blank and repeated headings get a key of their own, so that their cells are kept."""
    headings: dict[str, str] = {}
    for number, heading in enumerate(cells):
        key = column_key(heading)
        headings[key if key and key not in headings else f"{key}#{number}"] = heading
    return headings


def _find_header(text: str, landmarks: Sequence[str]) -> tuple[str, int]:
    """The delimiter that gives the widest header, and how many rows stand above that."""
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
    reader = csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
    return list(islice(reader, _HEADER_WITHIN_ROWS))
