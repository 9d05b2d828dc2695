"""The lines to look at within suspicious methods."""

import numpy as np

from waypost_model.arrays import Floats, Ints, best_of_each, max_by, ranges, relative_in
from waypost_model.embedding.lines import embed_excerpts, idf_in, unit
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.locate.method_signals import MethodSignals
from waypost_model.localize.retrieve.file_batch import FileBatch
from waypost_model.localize.retrieve.passage_matches import PassageMatches

LINES_PER_METHOD = 3
LINES_EMBEDDED = 16
"""These are the lines of a method that share most with the report, or its first ones if none shares a word."""
LEAST_COSINE = 0.5
"""A line that shares no word with the report must be this close to it in meaning."""

_POINTER_WEIGHT = 10
_LEAST_SHARE_OF_BEST = 0.6
_BEST_UNPOINTED_SCORE = 2


def suspicious_lines(
    signals: MethodSignals, files: Ints, firsts: Ints, lasts: Ints, *, words: WordVectors
) -> list[list[int]]:
    """For each span of a file's lines, list the lines that the report points at, and then those most like it."""
    matches, count = signals.matches, len(files)
    starts = matches.batch.first_lines[files]
    spans, lines = ranges(starts + firsts, starts + lasts + 1)
    lexical = relative_in(spans, matches.line_scores[lines], count)
    literal = _POINTER_WEIGHT * signals.pointed_lines[lines] + lexical
    kept = _worth_embedding(matches.batch, lines, spans, literal, count)
    spans, lines, lexical, literal = spans[kept], lines[kept], lexical[kept], literal[kept]

    cosines = _cosines(matches, lines, files[spans], words)
    scores = literal + cosines * ((lexical > 0) | (cosines > LEAST_COSINE))
    is_close = scores > _LEAST_SHARE_OF_BEST * np.minimum(max_by(spans, scores, count), _BEST_UNPOINTED_SCORE)[spans]
    leading = best_of_each(spans[is_close], scores[is_close].round(6), LINES_PER_METHOD, count)
    own_lines = (lines - starts[spans])[is_close]
    return [own_lines[leading[span]].tolist() for span in range(count)]


def _worth_embedding(batch: FileBatch, lines: Ints, spans: Ints, literal: Floats, count: int) -> Ints:
    """Return positions among `lines`, in order."""
    has_terms = batch.lines.bounds[lines + 1] > batch.lines.bounds[lines]
    has_no_match = max_by(spans, literal, count)[spans] == 0
    eligible = np.flatnonzero((literal > 0) | (has_terms & has_no_match))
    return np.sort(eligible[best_of_each(spans[eligible], literal[eligible], LINES_EMBEDDED, count).values])


def _cosines(matches: PassageMatches, lines: Ints, files: Ints, words: WordVectors) -> Floats:
    """Return the cosine of each line and the report, or 0 where that is negative."""
    context, batch = matches.context, matches.batch
    embedded = embed_excerpts(batch.lines.take(lines), files, batch.terms, words, idf_in(context.corpus.files))
    weights = (context.terms.strengths * (context.terms.body.frequencies > 0)).astype(np.float32)
    reports = unit(embedded.sums_of(context.query.terms.keys, weights, words))
    cosines: Floats = np.maximum(np.vecdot(unit(embedded.lines), reports[files]), 0)
    return cosines
