"""The positions of the query's terms in a batch of files, and their grouping by line, by method and by phrase."""

from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, find, find_all, followed_by, ranges
from waypost_model.index.bm25 import saturated_tf
from waypost_model.index.files import SPAN_FIRST_LINE, SPAN_LAST_LINE, SPAN_NAME_LINE
from waypost_model.localize.retrieve.file_batch import FileBatch
from waypost_model.pairs import count_pairs
from waypost_model.text.terms import pair

TYPICAL_METHOD_TERMS = 100
_METHOD_B = 0.4


class Occurrences(NamedTuple):
    """Each occurrence of a query term in the batch, in the order of the text."""

    positions: Ints
    terms: Ints
    """The term's position in the query."""
    lines: Ints


class PassageTerms(NamedTuple):
    """Each entry is a passage, which is a line or a method, and one query term that it holds."""

    passages: Ints
    terms: Ints
    weights: Floats


class PairOccurrences(NamedTuple):
    """Each place where two terms stand side by side as they do in the report."""

    starts: Ints
    """The position of the first term among the `Occurrences`. The second term is the next of those."""
    pairs: Ints
    """The pair's position in the query."""


def find_occurrences(batch: FileBatch, terms: Keys) -> Occurrences:
    positions, which = find_all(terms, batch.terms.values)
    return Occurrences(positions, which, batch.lines.owners.take(positions))


def terms_by_line(found: Occurrences) -> PassageTerms:
    lines, terms, _ = count_pairs(found.lines, found.terms)
    return PassageTerms(lines, terms, np.ones(len(terms)))


def terms_by_heading(batch: FileBatch, by_line: PassageTerms) -> PassageTerms:
    """A heading is the line that holds a method's name. If several methods share it, the last one gets its terms."""
    lines, headings = by_line.passages, batch.methods.spans[:, SPAN_NAME_LINE]
    starts = lines.searchsorted(headings)
    ends = np.minimum(lines.searchsorted(headings, "right"), followed_by(starts[1:], len(lines)))
    methods, places = ranges(starts, ends)
    return PassageTerms(methods, by_line.terms.take(places), np.ones(len(methods)))


def terms_by_method(batch: FileBatch, found: Occurrences) -> PassageTerms:
    """The weights are BM25's saturated frequencies. A line that two methods share belongs to the later one."""
    spans, bounds = batch.methods.spans, batch.lines.bounds
    starts, ends = bounds.take(spans[:, SPAN_FIRST_LINE]), bounds.take(spans[:, SPAN_LAST_LINE] + 1)
    firsts = found.positions.searchsorted(starts)
    lasts = np.minimum(found.positions.searchsorted(ends), followed_by(firsts[1:], len(found.positions)))
    methods, places = ranges(firsts, lasts)
    methods, terms, times = count_pairs(methods, found.terms.take(places))
    relative_length = (ends - starts).take(methods) / TYPICAL_METHOD_TERMS
    return PassageTerms(methods, terms, saturated_tf(times, relative_length, _METHOD_B))


def find_pairs(found: Occurrences, terms: Keys, pairs: Keys) -> PairOccurrences:
    starts = np.flatnonzero(np.diff(found.positions) == 1)
    which = find(pairs, pair(terms[found.terms[starts]], terms[found.terms[starts + 1]]))
    return PairOccurrences(starts[which >= 0], which[which >= 0])
