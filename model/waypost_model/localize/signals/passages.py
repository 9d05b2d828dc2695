"""The best method, line and phrase of each candidate: words that stand together mean more."""

import numpy as np

from waypost_model.arrays import Floats, find, max_by, sum_by, tally
from waypost_model.index.scoring import rarity
from waypost_model.localize.reading import Reading
from waypost_model.localize.signals import Signals
from waypost_model.text import terms as t


def signals(reading: Reading) -> Signals:
    inquiry, count = reading.inquiry, len(reading.files)
    rare = inquiry.body.rarity
    whole, summary = rare * inquiry.term_weights, rare * inquiry.query.terms.summary * inquiry.telling
    methods, method_file = reading.method_scores(whole), reading.method_files
    return {
        "best_method": max_by(method_file, methods, count),
        "best_method_summary": max_by(method_file, reading.method_scores(summary), count),
        "good_methods": sum_by(method_file, (methods / max(methods.max(initial=0), 1e-9)) ** 4, count),
        "best_method_name": max_by(method_file, reading.heading_scores(whole), count),
        "best_line": max_by(reading.line_files, reading.line_scores(whole), count),
        "best_line_summary": max_by(reading.line_files, reading.line_scores(summary), count),
        **_phrases(reading, rare * inquiry.telling),
    }


def _phrases(reading: Reading, term_weights: Floats) -> Signals:
    pairs, count = reading.inquiry.query.pairs, len(reading.files)
    places, terms = reading.hit_places, reading.hit_terms
    first = np.flatnonzero(np.diff(places) == 1)
    keys = reading.inquiry.query.terms.keys
    pair = find(pairs.keys, t.pair(keys[terms[first]], keys[terms[first + 1]]))
    first, pair = first[pair >= 0], pair[pair >= 0]
    files = reading.line_files[reading.hit_lines[first]]

    cells, times = tally(files * len(pairs.keys) + pair)
    cell_file, cell_pair = np.divmod(cells, max(len(pairs.keys), 1))
    rare = rarity(np.bincount(cell_pair, minlength=len(pairs.keys)), count)
    weight = rare[cell_pair] * times / (times + 1)

    run = np.cumsum(np.diff(places[first], prepend=-2) != 1) - 1
    run_weight = sum_by(run, rare[pair] * term_weights[terms[first]] ** 0.5, 0)
    return {
        "pairs": sum_by(cell_file, weight * pairs.whole[cell_pair], count),
        "pairs_summary": sum_by(cell_file, weight * pairs.summary[cell_pair], count),
        "longest_phrase": max_by(files, run_weight[run], count),
    }
