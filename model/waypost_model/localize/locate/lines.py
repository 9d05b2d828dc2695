"""The lines to look at within suspicious methods."""

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask, best_of_each, max_by, ranges, relative_in
from waypost_model.embedding.lines import embed_excerpts, idf_in, unit
from waypost_model.embedding.words import WordVectors
from waypost_model.index.files import SPAN_NAME_LINE, Files
from waypost_model.languages.file_kinds import FileKind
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
    """For each span of a file's lines, list in order the statements that are most like the report.

    Where the report points at a line, the list starts there.
    """
    matches, count = signals.matches, len(files)
    starts = matches.batch.first_lines[files]
    spans, lines = ranges(starts + firsts, starts + lasts + 1)
    pointed = signals.pointed_lines[lines]
    start = max_by(spans, lines * ((pointed > 0) & (pointed == max_by(spans, pointed, count)[spans])), count)
    eligible = (_is_statement(matches)[lines] | (pointed > 0)) & (lines >= start[spans])
    spans, lines = spans[eligible], lines[eligible]
    lexical = relative_in(spans, matches.line_scores[lines], count)
    literal = _POINTER_WEIGHT * (signals.pointed_lines[lines] > 0) + lexical
    kept = _worth_embedding(matches.batch, lines, spans, literal, count)
    spans, lines, lexical, literal = spans[kept], lines[kept], lexical[kept], literal[kept]

    cosines = _cosines(matches, lines, files[spans], words)
    scores = literal + cosines * ((lexical > 0) | (cosines > LEAST_COSINE))
    is_close = scores > _LEAST_SHARE_OF_BEST * np.minimum(max_by(spans, scores, count), _BEST_UNPOINTED_SCORE)[spans]
    leading = best_of_each(spans[is_close], scores[is_close].round(6), LINES_PER_METHOD, count)
    own_lines = (lines - starts[spans])[is_close]
    return [sorted(own_lines[leading[span]].tolist()) for span in range(count)]


def _is_statement(matches: PassageMatches) -> Mask:
    """A method's heading is left out unless the whole method stands on that line. Any line of a resource counts."""
    files, batch = matches.context.corpus.files, matches.batch
    flags = files.lists(Files.is_statement, batch.rows)
    is_statement = np.repeat(files.column(Files.kind)[batch.rows] != FileKind.CODE, np.diff(batch.first_lines))
    lines = np.arange(len(flags.values)) + (batch.first_lines[:-1] - flags.bounds[:-1])[flags.owners]
    is_statement[lines[flags.values > 0]] = True
    name_lines, last_lines = batch.methods.spans[:, SPAN_NAME_LINE:].T
    is_statement[name_lines[name_lines < last_lines]] = False
    return is_statement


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
