"""Where the report's terms stand in some files, by line and by method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, find, followed_by, max_by, ranges, sum_by, table_of, tally
from waypost_model.index.scoring import SATURATION, saturated
from waypost_model.index.sources import SPAN_FIRST_LINE, SPAN_LAST_LINE, SPAN_NAME_LINE
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.pages import Pages
from waypost_model.text.terms import pair

TYPICAL_METHOD_TERMS = 100
_SIEVE_SIZE = 1 << 16


@dataclass(frozen=True)
class Reading:
    inquiry: Inquiry
    rows: Ints

    @cached_property
    def pages(self) -> Pages:
        return Pages(self.inquiry.corpus.files, self.rows)

    def line_scores(self, weights: Floats) -> Floats:
        lines, terms = self._line_terms
        return sum_by(lines, weights.take(terms), self.pages.line_count)

    def method_scores(self, weights: Floats) -> Floats:
        """BM25, with each method as a document."""
        methods, terms, strength = self._method_terms
        return sum_by(methods, weights.take(terms) * strength, len(self.pages.method_spans))

    @cached_property
    def line_strengths(self) -> Floats:
        return self.line_scores(self.inquiry.term_strength)

    @cached_property
    def method_strengths(self) -> Floats:
        return self.method_scores(self.inquiry.term_strength)

    def words_in_methods(self, groups: Ints, count: int) -> Floats:
        """A table of `count` groups of methods by key words; a method adds up to 1. Group -1 is left out."""
        methods, terms, strength = self._method_terms
        return self._by_key_word(groups.take(methods), terms, strength / (SATURATION + 1), count)

    def words_in_headings(self, groups: Ints, count: int) -> Floats:
        """The same for the lines that hold the methods' names."""
        methods, terms = self._heading_terms
        return self._by_key_word(groups.take(methods), terms, np.ones(len(terms)), count)

    def words_in_pairs(self) -> Floats:
        """A table of files by key words: how often each has the neighbour that it has in the report."""
        hits = np.concatenate([self.pair_hits[0], self.pair_hits[0] + 1])
        files = self.pages.files_of(self.hit_lines[hits])
        return self._by_key_word(files, self.hit_terms[hits], np.ones(len(hits)), len(self.rows))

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
        return max_by(self.hit_lines[hits], sum_by(runs, both**0.5, 0)[runs], self.pages.line_count)

    @property
    def hit_places(self) -> Ints:
        return self._hits[0]

    @property
    def hit_terms(self) -> Ints:
        return self._hits[1]

    @cached_property
    def hit_lines(self) -> Ints:
        return self.pages.lines.owners.take(self.hit_places)

    def _by_key_word(self, groups: Ints, terms: Ints, values: Floats, count: int) -> Floats:
        return table_of(groups, self.inquiry.key_word_places.take(terms), values, (count, len(self.inquiry.key_words)))

    @cached_property
    def _hits(self) -> tuple[Ints, Ints]:
        """Sieving by a key's low bits is several times faster than bisecting for every term of every file."""
        keys, terms = self.inquiry.query.terms.keys, self.pages.terms.values
        slots = np.full(_SIEVE_SIZE, -1, np.int16)
        slots[keys.astype(np.uint16)] = np.arange(len(keys))
        (places,) = (slots >= 0).take(terms.astype(np.uint16)).nonzero()
        found = terms.take(places)
        which = slots.take(found.astype(np.uint16)).astype(np.int64)
        (unsure,) = (keys.take(which) != found).nonzero()
        which[unsure] = find(keys, found[unsure])
        return places.compress(which >= 0), which.compress(which >= 0)

    @cached_property
    def _line_terms(self) -> tuple[Ints, Ints]:
        cells, _ = tally(self.hit_lines << 16 | self.hit_terms)
        return cells >> 16, cells & 0xFFFF

    @cached_property
    def _heading_terms(self) -> tuple[Ints, Ints]:
        """Of methods that are named on one line, the last has its terms."""
        (lines, terms), headings = self._line_terms, self.pages.method_spans[:, SPAN_NAME_LINE]
        starts = lines.searchsorted(headings)
        ends = np.minimum(lines.searchsorted(headings, "right"), followed_by(starts[1:], len(lines)))
        methods, places = ranges(starts, ends)
        return methods, terms.take(places)

    @cached_property
    def _method_terms(self) -> tuple[Ints, Ints, Floats]:
        """Where two methods share a line, it is the later one's."""
        spans, bounds = self.pages.method_spans, self.pages.lines.bounds
        starts, ends = bounds.take(spans[:, SPAN_FIRST_LINE]), bounds.take(spans[:, SPAN_LAST_LINE] + 1)
        first_hits = self.hit_places.searchsorted(starts)
        last_hits = np.minimum(self.hit_places.searchsorted(ends), followed_by(first_hits[1:], len(self.hit_places)))
        methods, hits = ranges(first_hits, last_hits)
        cells, times = tally(methods << 16 | self.hit_terms.take(hits))
        relative_length = (ends - starts).take(cells >> 16) / TYPICAL_METHOD_TERMS
        return cells >> 16, cells & 0xFFFF, saturated(times, relative_length, 0.4)
