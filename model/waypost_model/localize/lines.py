"""Within suspicious methods: the lines to look at."""

import numpy as np

from waypost_model.arrays import Floats, Ints, best_of_each, max_by, ranges, relative_in
from waypost_model.embedding.lines import embed_excerpts, rarity_in, unit
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.methods import MethodEvidence
from waypost_model.localize.reading import Reading

LINES_PER_METHOD = 3
LINES_EMBEDDED = 16
"""Of each method: those that share most with the report, or its first ones if none shares a word."""
LEAST_MEANING = 0.5
"""For a line that shares no word with the report."""


def suspicious_lines(
    evidence: MethodEvidence, files: Ints, firsts: Ints, lasts: Ints, *, words: WordVectors
) -> list[list[int]]:
    """For each span of a file's lines, best first: lines that the report points at, then those most like it."""
    reading, count = evidence.reading, len(files)
    starts = reading.pages.first_lines[files]
    spans, lines = ranges(starts + firsts, starts + lasts + 1)
    lexical = relative_in(spans, reading.line_strengths[lines], count)
    literal = 10 * evidence.pointed_lines[lines] + lexical
    kept = _worth_embedding(reading, lines, spans, literal, count)
    spans, lines, lexical, literal = spans[kept], lines[kept], lexical[kept], literal[kept]

    meaning = _meaning(reading, lines, files[spans], words)
    scores = literal + meaning * ((lexical > 0) | (meaning > LEAST_MEANING))
    is_close = scores > 0.6 * np.minimum(max_by(spans, scores, count), 2)[spans]
    leading = best_of_each(spans[is_close], scores[is_close].round(6), LINES_PER_METHOD, count)
    own_lines = (lines - starts[spans])[is_close]
    return [own_lines[leading[span]].tolist() for span in range(count)]


def _worth_embedding(reading: Reading, lines: Ints, spans: Ints, literal: Floats, count: int) -> Ints:
    """Places among `lines`, in order."""
    has_terms = reading.pages.lines.bounds[lines + 1] > reading.pages.lines.bounds[lines]
    has_no_lead = max_by(spans, literal, count)[spans] == 0
    eligible = np.flatnonzero((literal > 0) | (has_terms & has_no_lead))
    return np.sort(eligible[best_of_each(spans[eligible], literal[eligible], LINES_EMBEDDED, count).values])


def _meaning(reading: Reading, lines: Ints, files: Ints, words: WordVectors) -> Floats:
    """The cosine of each line and the report, or 0."""
    inquiry, excerpts = reading.inquiry, reading.pages.lines.take(lines)
    embedded = embed_excerpts(excerpts, files, reading.pages.terms, words, rarity_in(inquiry.corpus.files))
    weights = (inquiry.term_strength * (inquiry.body.frequencies > 0)).astype(np.float32)
    reports = unit(embedded.sums_of(inquiry.query.terms.keys, weights, words))
    meaning: Floats = np.maximum(np.vecdot(unit(embedded.lines), reports[files]), 0)
    return meaning
