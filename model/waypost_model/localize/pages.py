"""Some files laid end to end, so that all of them can be read in one pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, Ragged, followed_by, owners_of
from waypost_model.index.snapshot import Index
from waypost_model.index.sources import SPAN_COLUMNS, SPAN_FIRST_LINE, SPAN_KIND, SPAN_NAME_LINE, SourceFile
from waypost_model.java.declarations import Kind


@dataclass(frozen=True)
class Pages:
    """Lines and methods are numbered through all the files, with an empty line after each file."""

    index: Index
    rows: Ints

    @cached_property
    def files(self) -> list[SourceFile]:
        return [SourceFile(self.index, row) for row in self.rows.tolist()]

    @cached_property
    def terms(self) -> Ragged:
        """Of each file."""
        return self._listed("terms")

    @cached_property
    def lines(self) -> Ragged:
        """The terms of each line."""
        starts = self._line_bounds.values + self.terms.bounds[:-1].repeat(self._line_bounds.sizes)
        return Ragged(self.terms.values, followed_by(starts, len(self.terms.values)))

    @property
    def first_lines(self) -> Ints:
        """Where each file's lines start, and the last one's end."""
        return self._line_bounds.bounds

    @property
    def line_count(self) -> int:
        return len(self._line_bounds.values)

    @property
    def method_spans(self) -> Ints:
        """The spans of methods and constructors, in order."""
        return self._methods[0]

    @property
    def method_files(self) -> Ints:
        return self._methods[1]

    @property
    def method_numbers(self) -> Ints:
        """Each method's place among its own file's spans."""
        return self._methods[2]

    def files_of(self, lines: Ints) -> Ints:
        return self.first_lines.searchsorted(lines, "right") - 1

    def at_headings(self, line_values: Floats) -> Floats:
        """For each method, the value of the line that holds its name."""
        return line_values[self.method_spans[:, SPAN_NAME_LINE]]

    def best_by_file(self, line_values: Floats) -> Floats:
        return np.maximum.reduceat(line_values, self.first_lines[:-1])

    def _listed(self, name: str) -> Ragged:
        return self.index.lists(name, self.rows)

    @cached_property
    def _line_bounds(self) -> Ragged:
        return self._listed("line_bounds")

    @cached_property
    def _methods(self) -> tuple[Ints, Ints, Ints]:
        listed = self._listed("spans")
        spans, first_spans = listed.values.reshape(-1, SPAN_COLUMNS), listed.bounds // SPAN_COLUMNS
        (places,) = (spans[:, SPAN_KIND] != Kind.TYPE.value).nonzero()
        files, spans = owners_of(first_spans).take(places), spans.take(places, axis=0).astype(np.int64, order="F")
        spans[:, SPAN_FIRST_LINE:] += self.first_lines.take(files)[:, None]
        return spans, files, places - first_spans.take(files)
