"""Where the report's terms stand in some files, by line and by method. All files are read in one pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, Ragged, bounds_of, find, followed_by, max_by, sum_by, table_of, tally
from waypost_model.index.scoring import SATURATION, saturated
from waypost_model.index.sources import (
    SPAN_COLUMNS,
    SPAN_FIRST_LINE,
    SPAN_KIND,
    SPAN_LAST_LINE,
    SPAN_NAME_LINE,
    SourceFile,
)
from waypost_model.java.declarations import Kind
from waypost_model.localize.inquiry import Inquiry
from waypost_model.text.terms import pair

TYPICAL_METHOD_TERMS = 100
_SIEVE_SIZE = 1 << 16


@dataclass(frozen=True)
class Reading:
    """Lines and methods are numbered through all the files, end to end."""

    inquiry: Inquiry
    rows: Ints

    @cached_property
    def files(self) -> list[SourceFile]:
        return [SourceFile(self.inquiry.corpus.files, row) for row in self.rows.tolist()]

    def line_scores(self, weights: Floats) -> Floats:
        lines, terms = self._line_terms
        return sum_by(lines, weights[terms], len(self.line_files))

    def at_headings(self, line_values: Floats) -> Floats:
        """For each method, the value of the line that holds its name."""
        return line_values[self.method_spans[:, SPAN_NAME_LINE]]

    def method_scores(self, weights: Floats) -> Floats:
        """BM25, with each method as a document."""
        methods, terms, strength = self._method_terms
        return sum_by(methods, weights[terms] * strength, len(self.method_spans))

    @cached_property
    def line_strengths(self) -> Floats:
        return self.line_scores(self.inquiry.term_strength)

    @cached_property
    def method_strengths(self) -> Floats:
        return self.method_scores(self.inquiry.term_strength)

    def words_in_methods(self, groups: Ints, count: int) -> Floats:
        """A table of `count` groups of methods by key words; a method adds up to 1. Group -1 is left out."""
        methods, terms, strength = self._method_terms
        return self._by_key_word(groups[methods], terms, strength / (SATURATION + 1), count)

    def words_in_headings(self, groups: Ints, count: int) -> Floats:
        """The same for the lines that hold the methods' names."""
        group_of_line = np.full(len(self.line_files), -1)
        group_of_line[self.method_spans[:, SPAN_NAME_LINE]] = groups
        lines, terms = self._line_terms
        return self._by_key_word(group_of_line[lines], terms, np.ones(len(lines)), count)

    def words_in_pairs(self) -> Floats:
        """A table of files by key words: how often each has the neighbour that it has in the report."""
        hits = np.concatenate([self.pair_hits[0], self.pair_hits[0] + 1])
        files = self.line_files[self.hit_lines[hits]]
        return self._by_key_word(files, self.hit_terms[hits], np.ones(len(hits)), len(self.rows))

    def best_by_file(self, line_values: Floats) -> Floats:
        return np.maximum.reduceat(line_values, self.first_lines[:-1])

    @cached_property
    def pair_hits(self) -> tuple[Ints, Ints]:
        """The hits that begin one of the report's pairs of terms, and which pair."""
        query, terms = self.inquiry.query, self.hit_terms
        hits = np.flatnonzero(np.diff(self.hit_places) == 1)
        pairs = find(query.pairs.keys, pair(query.terms.keys[terms[hits]], query.terms.keys[terms[hits + 1]]))
        return hits[pairs >= 0], pairs[pairs >= 0]

    @cached_property
    def line_phrases(self) -> Floats:
        """For each line, the weight of the longest run of the report's words that passes through it."""
        hits, _ = self.pair_hits
        runs = np.cumsum(np.diff(self.hit_places[hits], prepend=-2) != 1) - 1
        weights = self.inquiry.body.rarity * self.inquiry.telling
        both = weights[self.hit_terms[hits]] * weights[self.hit_terms[hits + 1]]
        return max_by(self.hit_lines[hits], sum_by(runs, both**0.5, 0)[runs], len(self.line_files))

    @cached_property
    def first_lines(self) -> Ints:
        """Where each file's lines start."""
        return bounds_of(self._listed("line_bounds").sizes - 1)

    @cached_property
    def line_files(self) -> Ints:
        return np.repeat(np.arange(len(self.rows)), np.diff(self.first_lines))

    @cached_property
    def method_spans(self) -> Ints:
        """The spans of methods and constructors, in order."""
        listed = self._listed("spans")
        spans, sizes = listed.values.reshape(-1, SPAN_COLUMNS).astype(np.int64), listed.sizes // SPAN_COLUMNS
        spans[:, SPAN_FIRST_LINE:] += np.repeat(self.first_lines[:-1], sizes)[:, None]
        return spans.compress(spans[:, SPAN_KIND] != Kind.TYPE, axis=0)

    @cached_property
    def method_files(self) -> Ints:
        return self.line_files[self.method_spans[:, SPAN_NAME_LINE]]

    @cached_property
    def method_lengths(self) -> Ints:
        bounds, spans = self._lines.bounds, self.method_spans
        return bounds[spans[:, SPAN_LAST_LINE] + 1] - bounds[spans[:, SPAN_FIRST_LINE]]

    @property
    def hit_places(self) -> Ints:
        return self._hits[0]

    @property
    def hit_terms(self) -> Ints:
        return self._hits[1]

    @cached_property
    def hit_lines(self) -> Ints:
        return np.repeat(np.arange(len(self.line_files), dtype=np.int32), self._lines.sizes).take(self.hit_places)

    @cached_property
    def _lines(self) -> Ragged:
        sizes = np.diff(self._listed("line_bounds").values)
        sizes = np.delete(sizes, self.first_lines[1:-1] + np.arange(len(self.rows) - 1))  # steps from file to file
        return Ragged(self._listed("terms").values, bounds_of(sizes))

    def _by_key_word(self, groups: Ints, terms: Ints, values: Floats, count: int) -> Floats:
        return table_of(groups, self.inquiry.key_word_places[terms], values, (count, len(self.inquiry.key_words)))

    def _listed(self, name: str) -> Ragged:
        return self.inquiry.corpus.files.lists(name, self.rows)

    @cached_property
    def _hits(self) -> tuple[Ints, Ints]:
        """Sieving by a key's low bits is several times faster than bisecting for every term of every file."""
        keys, terms = self.inquiry.query.terms.keys, self._lines.values
        sieve = np.zeros(_SIEVE_SIZE, bool)
        sieve[keys.astype(np.uint16)] = True
        places = np.flatnonzero(sieve.take(terms.astype(np.uint16)))
        found = terms[places]
        slots = np.zeros(_SIEVE_SIZE, np.int64)
        slots[keys.astype(np.uint16)] = np.arange(len(keys))
        which = slots[found.astype(np.uint16)]
        unsure = np.flatnonzero(keys[which] != found)
        which[unsure] = np.minimum(keys.searchsorted(found[unsure]), len(keys) - 1)
        real = keys[which] == found
        return places[real], which[real]

    @cached_property
    def _line_terms(self) -> tuple[Ints, Ints]:
        cells, _ = tally(self.hit_lines.astype(np.int64) << 16 | self.hit_terms)
        return cells >> 16, cells & 0xFFFF

    @cached_property
    def _method_terms(self) -> tuple[Ints, Ints, Floats]:
        spans = self.method_spans
        method_of_line = np.cumsum(np.bincount(spans[:, SPAN_FIRST_LINE], minlength=len(self.line_files))) - 1
        methods = method_of_line[self.hit_lines]
        inside = self.hit_lines <= followed_by(spans[:, SPAN_LAST_LINE], -1)[methods]
        cells, times = tally(methods[inside] << 16 | self.hit_terms[inside])
        relative_length = self.method_lengths[cells >> 16] / TYPICAL_METHOD_TERMS
        return cells >> 16, cells & 0xFFFF, saturated(times, relative_length, 0.4)
