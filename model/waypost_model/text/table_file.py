"""Editing a CSV file that belongs to someone else: every byte outside the rows concerned stays as it is."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from waypost_model.errors import InputError
from waypost_model.text.decoding import decode, with_plain_newlines
from waypost_model.text.tables import Table, TableRow, column_key, read_table, written_cell

_CODECS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}
_FOREIGN_BYTE = re.compile("[\udc80-\udcff]")
_FOREIGN_WORD = re.compile("[\udc80-\udcff]{4}")
_NEWLINE = re.compile(r"\r\n?|\n")
_CONFLICT = re.compile(r"(?<![^\r\n])(?:<{7}|>{7})(?![^ \r\n])")

Cells = Mapping[str, str]
"""Values by heading."""


@dataclass(frozen=True)
class LosslessText:
    """A file's text, from which its bytes can be made again exactly. A byte that is not UTF-8 is a surrogate."""

    mark: bytes
    text: str

    @classmethod
    def of(cls, data: bytes) -> Self:
        mark = next(mark for mark in _CODECS if data.startswith(mark))
        try:
            return cls(mark, data[len(mark) :].decode(_CODECS[mark], _errors_for(mark)))
        except UnicodeDecodeError as error:
            before = data[len(mark) :][: error.start].decode(_CODECS[mark])
            raise InputError(f"line {_line_at(before, len(before))}: damaged UTF-16") from error

    def spliced(self, *edits: tuple[slice, str]) -> bytes:
        """Replace some spans, which are given in order."""
        pieces, end = [], 0
        for span, replacement in edits:
            pieces += [self.text[end : span.start], replacement]
            end = span.stop
        return self.mark + "".join([*pieces, self.text[end:]]).encode(_CODECS[self.mark], _errors_for(self.mark))

    def check_readable(self) -> None:
        """Windows-1252 text has no words without ASCII letters, so a file that has some would be misread."""
        if foreign := _FOREIGN_WORD.search(self.text):
            line = _line_at(self.text, foreign.start())
            raise InputError(f"line {line} is neither UTF-8 nor Windows-1252; save the file as CSV UTF-8")

    def check_writable(self, value: str) -> None:
        """Nothing says which code page a file that is not Unicode is in, but they all agree on ASCII."""
        if not value.isascii() and (foreign := _FOREIGN_BYTE.search(self.text)):
            line = _line_at(self.text, foreign.start())
            raise InputError(f"line {line} is not UTF-8, so '{value[:60]}' cannot be added; save the file as CSV UTF-8")


@dataclass(frozen=True)
class TableFile:
    """Each edit returns the file's new bytes."""

    source: LosslessText
    table: Table
    landmark: str
    """The key of a column that the file must have."""

    @classmethod
    def of(cls, source: LosslessText, landmark: str) -> Self:
        if conflict := _CONFLICT.search(source.text):
            line = _line_at(source.text, conflict.start())
            raise InputError(f"line {line}: an unresolved merge conflict; resolve it first")
        return cls(source, read_table(source.text, [landmark], _cell_text), landmark)

    def has_column(self, heading: str) -> bool:
        return column_key(heading) in self.table.header.cells

    def appended(self, rows: Sequence[Cells]) -> bytes:
        """The new rows go below the last row that is not empty."""
        keys, header_edit = self._widened(rows)
        last = self._content((self.table.rows or [self.table.header])[-1])
        newline = _NEWLINE.match(self.source.text, last.stop) or _NEWLINE.search(self.source.text)
        lines = (self.table.delimiter.join(self._filled(keys, [], cells)) for cells in rows)
        added = "".join((newline[0] if newline else "\n") + line for line in lines)
        return self.source.spliced(header_edit, (slice(last.stop, last.stop), added))

    def changed(self, row: TableRow, cells: Cells) -> bytes:
        keys, header_edit = self._widened([cells])
        written = self._filled(keys, self._written_cells(row), cells)
        return self.source.spliced(header_edit, (self._content(row), self.table.delimiter.join(written)))

    def without(self, row: TableRow) -> bytes:
        """This undoes `appended`: the row takes a line ending along, and any column that only it needed."""
        header, content = self.table.header, self._content(row)
        headings, keys = self._written_cells(header), list(header.cells)
        others = [other for other in self.table.rows if other is not row]
        while (
            self._is_added(headings[-1]) and row.first(keys[-1]) and not any(other.first(keys[-1]) for other in others)
        ):
            del headings[-1], keys[-1]
        start = content.start - (2 if self.source.text.endswith("\r\n", 0, content.start) else 1)
        span = slice(start, content.stop) if content == row.span else row.span  # the last line may have no ending
        header_edit = self._content(header), self.table.delimiter.join(headings)
        return self.source.spliced(header_edit, (span, ""))

    def _widened(self, rows: Sequence[Cells]) -> tuple[list[str], tuple[slice, str]]:
        """Return the keys of all columns, and the edit that adds to the header those which these rows need."""
        header, delimiter = self.table.header, self.table.delimiter
        needed = {column_key(h): h for cells in rows for h, value in cells.items() if value and not self.has_column(h)}
        headings = self._written_cells(header)
        for heading in needed.values():
            self.source.check_writable(heading)
            written = written_cell(heading, delimiter)
            headings.append(written if self._quotes_headings or _is_quoted(written) else f'"{written}"')
        return [*header.cells, *needed], (self._content(header), delimiter.join(headings))

    @property
    def _quotes_headings(self) -> bool:
        header = self.table.header
        return _is_quoted(self._written_cells(header)[list(header.cells).index(self.landmark)])

    def _is_added(self, heading: str) -> bool:
        """A heading that an edit added is marked by its quotes, which differ from the landmark's for no need.

        CSV readers see no difference, and saving the file from a spreadsheet makes the column the team's own.
        """
        name = heading.strip('"')
        return _is_quoted(heading) != self._quotes_headings and name.isidentifier() and name.islower()

    def _filled(self, keys: list[str], written: list[str], cells: Cells) -> list[str]:
        """Put values into a row's written cells. A new row gets a cell for each column."""
        filled = written or [""] * len(keys)
        for heading, value in cells.items():
            if (key := column_key(heading)) in keys:
                self.source.check_writable(value)
                filled += [""] * (keys.index(key) + 1 - len(filled))
                filled[keys.index(key)] = written_cell(value.encode(errors="replace").decode(), self.table.delimiter)
        return filled

    def _content(self, row: TableRow) -> slice:
        """Return the row's span without its line ending."""
        return slice(row.span.start, row.span.start + len(self.source.text[row.span].rstrip("\r\n")))

    def _written_cells(self, row: TableRow) -> list[str]:
        """Split a row into its cells as they were written, with their quotes and spaces."""
        delimiter = re.escape(self.table.delimiter)
        cell = rf'( *"(?:[^"]|"")*+"|[^{delimiter}]*){delimiter}'
        return re.findall(cell, self.source.text[self._content(row)] + self.table.delimiter)


def _is_quoted(written: str) -> bool:
    return written.endswith('"')


def _cell_text(cell: str) -> str:
    if _FOREIGN_BYTE.search(cell):
        return decode(cell.encode(errors="surrogateescape") + b" ")  # the space keeps a last byte from seeming cut off
    return with_plain_newlines(cell)


def _errors_for(mark: bytes) -> str:
    return "surrogateescape" if _CODECS[mark] == "utf-8" else "strict"


def _line_at(text: str, position: int) -> int:
    return len(_NEWLINE.findall(text, 0, position)) + 1
