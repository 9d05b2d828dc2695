"""The rankers that Waypost is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from waypost_model.arrays import Floats, Keys, Ragged, count_distinct, find, relative, sum_by
from waypost_model.evaluation.cases import Case
from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.index.index import Index
from waypost_model.index.schema import ListColumn, Schema
from waypost_model.index.segment import Row, Segment, identities
from waypost_model.localize.corpus import Corpus
from waypost_model.pairs import count_pairs
from waypost_model.text import terms as t

SIMILAR_BUGS_SHARE = 0.2


class _Reports(Schema):
    terms = ListColumn(np.uint32)
    files = ListColumn(np.int64)
    """The identities of the files that the report's fix changed."""


def bm25(case: Case, corpus: Corpus) -> Floats:
    keys, times = count_distinct(t.joined([t.terms(case.text), t.compounds(case.text)]))
    return match(corpus.files, Files.BODY, keys, Files.length).bm25(times.astype(float))


@dataclass(frozen=True)
class BugLocator:
    """Zhou, Zhang and Lo (ICSE 2012): rVSM, plus the files of similar bugs that were fixed before."""

    reports: Segment
    fixes: Sequence[str]

    @classmethod
    def knowing(cls, cases: Sequence[Case]) -> "BugLocator":
        rows = [
            Row(
                "",
                Files.BODY(terms := t.terms(case.text)),
                {},
                {_Reports.terms: terms, _Reports.files: identities(case.files)},
            )
            for case in cases
        ]
        return cls(Segment.of(_Reports, rows), [case.fix or "" for case in cases])

    def __call__(self, case: Case, corpus: Corpus) -> Floats:
        files, terms = corpus.files, t.terms(case.text)
        lengths = files.column(Files.length)
        # Scaled to the longest usual file: against one giant, all others would seem alike in size.
        longest = lengths[files.live].mean() + 3 * lengths[files.live].std() if files.count else 1
        size_prior = 1 / (1 + np.exp(-6 * np.minimum(lengths / max(longest, 1), 1)))
        text = relative(size_prior * _cosines(files, Files.terms, terms))
        return (1 - SIMILAR_BUGS_SHARE) * text + SIMILAR_BUGS_SHARE * relative(self._similar_bugs(terms, corpus))

    def _similar_bugs(self, terms: Keys, corpus: Corpus) -> Floats:
        # A bug is known once its fix is in the visible history.
        known = np.isin(identities(self.fixes), corpus.commits.owners[corpus.commits.live])
        fixed = self.reports.list_column(_Reports.files)
        credit = (_cosines(Index((self.reports,), known), _Reports.terms, terms) / fixed.sizes)[fixed.owners]
        rows = np.flatnonzero(corpus.files.live)
        rows = rows[np.argsort(corpus.files.owners[rows])]
        places = find(corpus.files.owners[rows], fixed.values)
        return sum_by(rows[places[places >= 0]], credit[places >= 0], corpus.files.size)


@dataclass(frozen=True)
class _TermMatrix:
    """Rows by terms."""

    vocabulary: Keys
    holds: csr_array
    weights: csr_array
    squares: csr_array

    @classmethod
    def of(cls, terms: Ragged) -> "_TermMatrix":
        rows, keys, times = count_pairs(terms.owners, terms.values)
        vocabulary, columns = np.unique(keys.astype(np.uint32), return_inverse=True)
        weights = csr_array((np.log(times) + 1, (rows, columns)), (len(terms.sizes), len(vocabulary)))
        return cls(vocabulary, weights.sign(), weights, weights.power(2))


_matrices: WeakKeyDictionary[Segment, _TermMatrix] = WeakKeyDictionary()


def _cosines(index: Index, column: ListColumn, terms: Keys) -> Floats:
    """With weights (log f + 1) * log(N / n), over an index of one segment."""
    if not index.count:
        return np.zeros(index.size)
    (segment,) = index.segments
    if segment not in _matrices:
        _matrices[segment] = _TermMatrix.of(segment.list_column(column))
    matrix = _matrices[segment]
    idf = np.log(index.count / np.maximum(index.live @ matrix.holds, 1))
    keys, times = count_distinct(terms)
    places = find(matrix.vocabulary, keys)
    query = np.zeros(len(idf))
    query[places[places >= 0]] = np.log(times[places >= 0]) + 1
    cosines: Floats = matrix.weights @ (query * idf**2) / np.sqrt(matrix.squares @ idf**2 + 1e-9)
    return cosines * index.live
