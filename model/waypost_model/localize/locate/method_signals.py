"""The evidence about each method of some suspect files. Lines and methods are numbered as in their batch."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Ragged, best_of_each, find, followed_by, max_within, relative_in
from waypost_model.index.files import SPAN_FIRST_LINE, SPAN_KIND, SPAN_LAST_LINE, SPAN_NAME, SPAN_NAME_LINE
from waypost_model.languages.declarations import Kind
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.retrieve.passage_matches import PassageMatches, passage_scores
from waypost_model.localize.signals import Signals, chosen
from waypost_model.localize.signals.candidates import CANDIDATES
from waypost_model.text import terms as t

_SHORTLIST_SIGNALS = ("words", "frame", "named", "length")


@dataclass(frozen=True)
class MethodSignals:
    matches: PassageMatches
    features: Features
    pointed_lines: Floats
    """For each line, how strongly a link or a stack frame points at it."""

    def shortlists(self) -> Ragged:
        """For each file, list its likelier methods, best first."""
        files, count = self.matches.batch.methods.files, len(self.matches.batch.rows)
        scores = sum(relative_in(files, self.features.signals[name], count) for name in _SHORTLIST_SIGNALS)
        return best_of_each(files, np.asarray(scores), CANDIDATES, count)

    def features_of(self, methods: Ints) -> Features:
        """`methods` lists those of one file, or is a table with a row for each file."""
        signals, word_facts, word_signals = self.features.signals, self.features.word_facts, self.features.word_signals
        return Features(chosen(signals, methods), word_facts, chosen(word_signals, methods))


def method_signals(matches: PassageMatches, word_facts: Signals) -> MethodSignals:
    count, pointed_lines = len(matches.batch.methods.spans), _pointed_lines(matches)
    word_signals = {
        "word_in_method": matches.key_words_in_methods(np.arange(count), count),
        "word_in_heading": matches.key_words_in_headings(np.arange(count), count),
    }
    return MethodSignals(matches, Features(_signals(matches, pointed_lines), word_facts, word_signals), pointed_lines)


def _signals(matches: PassageMatches, pointed_lines: Floats) -> Signals:
    batch, names, summary = matches.batch, matches.context.names, matches.context.terms.summary_strengths
    spans = batch.methods.spans
    first, name_line, last = spans[:, SPAN_FIRST_LINE:].T
    is_constructor = spans[:, SPAN_KIND] == Kind.CONSTRUCTOR
    order = np.argsort(names.keys)
    named = followed_by(names.weights[order], 0)[find(names.keys[order], spans[:, SPAN_NAME])]
    return {
        "words": matches.method_scores,
        "summary_words": passage_scores(matches.by_method, summary, len(spans)),
        "heading": batch.at_headings(matches.line_scores),
        "summary_heading": batch.at_headings(passage_scores(matches.by_line, summary, batch.line_count)),
        "best_line": max_within(matches.line_scores, name_line, last),
        "best_phrase": max_within(matches.phrase_scores, name_line, last),
        "named": named * ~is_constructor,
        "frame": _frame_closeness(matches),
        "pointed_at": max_within(pointed_lines, name_line, last),
        "length": last - name_line,
        "comment_length": name_line - first,
        "is_constructor": is_constructor,
    }


def _frame_closeness(matches: PassageMatches) -> Floats:
    """Frames are matched by name, because the line numbers of a trace are often of another version."""
    methods, shown = matches.batch.methods, set(matches.batch.rows.tolist())
    deepest_first = sorted((f for f in matches.context.frames if f.file in shown), key=lambda found: -found.depth)
    depths = {(found.file, t.key(found.frame.method)): found.depth for found in deepest_first}
    rows, closeness = matches.batch.rows[methods.files], np.zeros(len(methods.spans))
    for (row, name), depth in depths.items():
        closeness[(rows == row) & (methods.spans[:, SPAN_NAME] == name)] = 1 / (1 + depth)
    return closeness


def _pointed_lines(matches: PassageMatches) -> Floats:
    """A frame counts only if its method really is at its line."""
    batch, context = matches.batch, matches.context
    pointed = np.zeros(batch.line_count)
    for file, start, end in zip(batch.files, batch.first_lines, batch.first_lines[1:], strict=False):
        if (line := context.links.get(file.row)) and start + line < end:
            pointed[start + line - 1] = 1
        for found in context.frames:
            if found.file == file.row and found.frame.line:
                spans, line = file.spans[file.spans[:, SPAN_KIND] != Kind.TYPE], found.frame.line - 1
                around = (spans[:, SPAN_NAME_LINE] <= line) & (line <= spans[:, SPAN_LAST_LINE])
                named = spans[:, SPAN_NAME] == t.key(found.frame.method)
                if (around & (named | ~named.any())).any():  # with no such name, it is an anonymous class's method
                    pointed[start + line] = max(pointed[start + line], 1 / (1 + found.depth))
    return pointed
