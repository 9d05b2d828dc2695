"""The best method, line and phrase of each candidate: words that stand together mean more."""

import numpy as np

from waypost_model.arrays import Floats, max_by, relative, sum_by, tally
from waypost_model.index.scoring import rarity
from waypost_model.localize.reading import Reading
from waypost_model.localize.signals import Signals


def signals(reading: Reading) -> Signals:
    methods, method_file, count = reading.method_strengths, reading.pages.method_files, len(reading.rows)
    return {
        "best_method": max_by(method_file, methods, count),
        "good_methods": sum_by(method_file, relative(methods) ** 4, count),
        "best_method_name": max_by(method_file, reading.pages.at_headings(reading.line_strengths), count),
        "best_line": reading.pages.best_by_file(reading.line_strengths),
        "longest_phrase": reading.pages.best_by_file(reading.line_phrases),
        "pairs": _pairs(reading),
    }


def _pairs(reading: Reading) -> Floats:
    """A pair's rarity is taken among the candidates: that is where it has to tell files apart."""
    pairs, count = reading.inquiry.query.pairs, len(reading.rows)
    hits, pair = reading.pair_hits
    cells, times = tally(reading.pages.files_of(reading.hit_lines[hits]) << 16 | pair)
    files, pair = cells >> 16, cells & 0xFFFF
    weight = rarity(np.bincount(pair), count)[pair] * times / (times + 1)
    return sum_by(files, weight * pairs.whole[pair], count)
