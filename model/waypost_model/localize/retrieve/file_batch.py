"""Some files laid end to end, so that the lines and methods of all of them can be scored in one pass."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints, Ragged, followed_by, owners_of
from waypost_model.index.files import SPAN_COLUMNS, SPAN_FIRST_LINE, SPAN_KIND, SPAN_NAME_LINE, Files, SourceFile
from waypost_model.index.index import Index
from waypost_model.languages.declarations import Kind


class Methods(NamedTuple):
    """The methods and constructors of a batch, in order."""

    spans: Ints
    """As in the file index, but with the batch's line numbers."""
    files: Ints
    """The position of each one's file in the batch."""
    numbers: Ints
    """The position of each among the spans of its own file."""


@dataclass(frozen=True)
class FileBatch:
    """Lines are numbered through all the files, with an empty line after each file."""

    rows: Ints
    files: list[SourceFile]
    terms: Ragged
    """The terms of each file."""
    lines: Ragged
    """The terms of each line."""
    first_lines: Ints
    """The line at which each file starts, and last the number of all lines."""
    methods: Methods

    @property
    def line_count(self) -> int:
        return int(self.first_lines[-1])

    def files_of(self, lines: Ints) -> Ints:
        return self.first_lines.searchsorted(lines, "right") - 1

    def at_headings(self, line_values: Floats) -> Floats:
        """For each method, take the value of the line that holds its name."""
        return line_values[self.methods.spans[:, SPAN_NAME_LINE]]

    def max_by_file(self, line_values: Floats) -> Floats:
        return np.maximum.reduceat(line_values, self.first_lines[:-1])


def read_batch(index: Index, rows: Ints) -> FileBatch:
    terms, line_bounds = index.lists(Files.terms, rows), index.lists(Files.line_bounds, rows)
    line_starts = line_bounds.values + terms.bounds[:-1].repeat(line_bounds.sizes)
    return FileBatch(
        rows,
        [SourceFile(index, row) for row in rows.tolist()],
        terms,
        Ragged(terms.values, followed_by(line_starts, len(terms.values))),
        line_bounds.bounds,
        _methods(index.lists(Files.spans, rows), line_bounds.bounds),
    )


def _methods(listed: Ragged, first_lines: Ints) -> Methods:
    spans, first_spans = listed.values.reshape(-1, SPAN_COLUMNS), listed.bounds // SPAN_COLUMNS
    (places,) = (spans[:, SPAN_KIND] != Kind.TYPE.value).nonzero()
    files, spans = owners_of(first_spans).take(places), spans.take(places, axis=0).astype(np.int64, order="F")
    spans[:, SPAN_FIRST_LINE:] += first_lines.take(files)[:, None]
    return Methods(spans, files, places - first_spans.take(files))
