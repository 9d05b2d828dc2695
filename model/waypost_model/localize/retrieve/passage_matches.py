"""How well each line and each method of some files matches the query."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, find, followed_by, max_by, sum_by, table_of
from waypost_model.index.bm25 import K1
from waypost_model.index.files import SPAN_NAME
from waypost_model.localize.retrieve import positions
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.file_batch import FileBatch, read_batch
from waypost_model.localize.retrieve.positions import Occurrences, PairOccurrences, PassageTerms
from waypost_model.text import terms as t


@dataclass(frozen=True)
class PassageMatches:
    context: QueryContext
    batch: FileBatch
    occurrences: Occurrences
    pairs: PairOccurrences
    by_line: PassageTerms
    by_heading: PassageTerms
    by_method: PassageTerms
    line_scores: Floats
    method_scores: Floats
    """BM25, with each method as a document."""
    phrase_scores: Floats
    """For each line, the weight of the best run of the report's words that passes through it."""

    @cached_property
    def name_weights(self) -> Floats:
        """For each method, the weight with which the report names it."""
        names, order = self.context.names, np.argsort(self.context.names.keys)
        return followed_by(names.weights[order], 0)[find(names.keys[order], self.batch.methods.spans[:, SPAN_NAME])]

    @cached_property
    def frame_closeness(self) -> Floats:
        """For each method, how near the failure the nearest frame of its name stands."""
        methods, shown = self.batch.methods, set(self.batch.rows.tolist())
        farthest_first = sorted((f for f in self.context.frames if f.file in shown), key=lambda found: found.closeness)
        closeness = {found.file << 32 | t.key(found.frame.method): found.closeness for found in farthest_first}
        named = np.array(sorted(closeness), np.int64)
        places = find(named, self.batch.rows[methods.files] << 32 | methods.spans[:, SPAN_NAME])
        return np.array([*map(closeness.get, named.tolist()), 0.0])[places]

    def key_words_in_methods(self, groups: Ints, count: int) -> Floats:
        """Make a table of `count` groups of methods by key words. A method adds up to 1, and group -1 is left out."""
        methods, terms, weights = self.by_method
        return self._by_key_word(groups.take(methods), terms, weights / (K1 + 1), count)

    def key_words_in_headings(self, groups: Ints, count: int) -> Floats:
        methods, terms, weights = self.by_heading
        return self._by_key_word(groups.take(methods), terms, weights, count)

    def key_words_in_pairs(self) -> Floats:
        """Make a table of files by key words: how often each word has the neighbour that it has in the report."""
        both = np.concatenate([self.pairs.starts, self.pairs.starts + 1])
        files = self.batch.files_of(self.occurrences.lines[both])
        return self._by_key_word(files, self.occurrences.terms[both], np.ones(len(both)), len(self.batch.rows))

    def _by_key_word(self, groups: Ints, terms: Ints, values: Floats, count: int) -> Floats:
        matches = self.context.terms
        return table_of(groups, matches.key_word_places.take(terms), values, (count, len(matches.key_words)))


def match_passages(context: QueryContext, rows: Ints) -> PassageMatches:
    batch, query, strengths = read_batch(context.corpus.files, rows), context.query, context.terms.strengths
    found = positions.find_occurrences(batch, query.terms.keys)
    pairs = positions.find_pairs(found, query.terms.keys, query.pairs.keys)
    by_line, by_method = positions.terms_by_line(found), positions.terms_by_method(batch, found)
    return PassageMatches(
        context,
        batch,
        found,
        pairs,
        by_line,
        positions.terms_by_heading(batch, by_line),
        by_method,
        passage_scores(by_line, strengths, batch.line_count),
        passage_scores(by_method, strengths, len(batch.methods.spans)),
        _phrase_scores(found, pairs.starts, context.terms.body.idf * context.commits.commit_idf, batch.line_count),
    )


def passage_scores(held: PassageTerms, term_weights: Floats, count: int) -> Floats:
    return sum_by(held.passages, term_weights.take(held.terms) * held.weights, count)


def _phrase_scores(found: Occurrences, starts: Ints, term_weights: Floats, line_count: int) -> Floats:
    runs = np.cumsum(np.diff(found.positions[starts], prepend=-2) != 1) - 1
    both = term_weights[found.terms[starts]] * term_weights[found.terms[starts + 1]]
    return max_by(found.lines[starts], sum_by(runs, both**0.5, 0)[runs], line_count)
