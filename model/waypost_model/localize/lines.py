"""Within a suspicious method: the lines to look at."""

from collections.abc import Sequence

import numpy as np

from waypost_model.arrays import Floats, Ints, best, ranges, relative
from waypost_model.embedding.lines import embed_lines, rarity_in, unit
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.methods import MethodEvidence

LINES_PER_METHOD = 3
LEAST_MEANING = 0.5
"""For a line that shares no word with the report."""


def suspicious_lines(
    evidence: MethodEvidence, place: int, spans: Sequence[tuple[int, int]], words: WordVectors
) -> list[list[int]]:
    """For each span of one file, best first: lines that the report points at, then those most like it."""
    start, (firsts, lasts) = evidence.reading.first_lines[place], np.array(spans).T
    lines = ranges(firsts, lasts + 1)
    meaning = _meaning(evidence, place, lines, words)
    table = np.stack([evidence.pointed_lines[start + lines], evidence.line_words[start + lines], meaning])
    parts = np.split(table, np.cumsum(lasts + 1 - firsts)[:-1], axis=1)
    return [[first + line for line in _leading(*part)] for (first, _), part in zip(spans, parts, strict=True)]


def _leading(pointed: Floats, lexical: Floats, meaning: Floats) -> list[int]:
    scores = 10 * pointed + (relative(lexical) + meaning) * ((lexical > 0) | (meaning > LEAST_MEANING))
    lines = best(scores, LINES_PER_METHOD, np.arange(len(scores)))
    return [line for line in lines.tolist() if scores[line] > 0.6 * min(scores[lines[0]], 2)]


def _meaning(evidence: MethodEvidence, place: int, lines: Ints, words: WordVectors) -> Floats:
    """The cosine of each line's embedding and the report's."""
    inquiry = evidence.reading.inquiry
    embedded = embed_lines(evidence.reading.files[place].lines, words, rarity_in(inquiry.corpus.files), lines)
    weights = (inquiry.term_strength * (inquiry.body.frequencies > 0)).astype(np.float32)
    report = unit(weights @ embedded.vectors_of(inquiry.query.terms.keys, words))
    return np.maximum(unit(embedded.lines) @ report, 0)
