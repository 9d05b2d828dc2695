"""The best method, line and phrase of each candidate: words that stand together mean more."""

import numpy as np

from waypost_model.arrays import Floats, max_by, relative, sum_by
from waypost_model.index.bm25 import idf
from waypost_model.localize.retrieve.passage_matches import PassageMatches
from waypost_model.localize.signals import Signals
from waypost_model.pairs import count_pairs


def signals(matches: PassageMatches) -> Signals:
    methods, method_file, count = matches.method_scores, matches.batch.methods.files, len(matches.batch.rows)
    return {
        "best_method": max_by(method_file, methods, count),
        "good_methods": sum_by(method_file, relative(methods) ** 4, count),
        "best_method_name": max_by(method_file, matches.batch.at_headings(matches.line_scores), count),
        "best_line": matches.batch.max_by_file(matches.line_scores),
        "longest_phrase": matches.batch.max_by_file(matches.phrase_scores),
        "pairs": _pairs(matches),
    }


def _pairs(matches: PassageMatches) -> Floats:
    """A pair's IDF is taken among the candidates: that is where it has to tell files apart."""
    pairs, count = matches.context.query.pairs, len(matches.batch.rows)
    files_of_pairs = matches.batch.files_of(matches.occurrences.lines[matches.pairs.starts])
    files, pair, times = count_pairs(files_of_pairs, matches.pairs.pairs)
    weight = idf(np.bincount(pair), count)[pair] * times / (times + 1)
    return sum_by(files, weight * pairs.whole[pair], count)
