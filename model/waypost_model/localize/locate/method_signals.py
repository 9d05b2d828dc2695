"""The evidence about each method of some suspect files. Lines and methods are numbered as in their batch."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Ragged, best_of_each, max_within, relative_in
from waypost_model.index.files import SPAN_FIRST_LINE, SPAN_KIND
from waypost_model.languages.declarations import Kind
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.retrieve.frames import places_in
from waypost_model.localize.retrieve.passage_matches import PassageMatches, passage_scores
from waypost_model.localize.signals import Signals, chosen

_SHORTLIST_SIGNALS = ("words", "frame", "named", "length")


@dataclass(frozen=True)
class MethodSignals:
    matches: PassageMatches
    features: Features
    pointed_lines: Floats
    """For each line, how strongly a link or a stack frame points at it."""

    def shortlists(self, most: int) -> Ragged:
        """For each file, list its likelier methods, best first."""
        files, count = self.matches.batch.methods.files, len(self.matches.batch.rows)
        scores = sum(relative_in(files, self.features.signals[name], count) for name in _SHORTLIST_SIGNALS)
        return best_of_each(files, np.asarray(scores), most, count)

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
    batch, summary = matches.batch, matches.context.terms.summary_strengths
    spans = batch.methods.spans
    first, name_line, last = spans[:, SPAN_FIRST_LINE:].T
    is_constructor = spans[:, SPAN_KIND] == Kind.CONSTRUCTOR
    return {
        "words": matches.method_scores,
        "summary_words": passage_scores(matches.by_method, summary, len(spans)),
        "heading": batch.at_headings(matches.line_scores),
        "summary_heading": batch.at_headings(passage_scores(matches.by_line, summary, batch.line_count)),
        "best_line": max_within(matches.line_scores, name_line, last),
        "best_phrase": max_within(matches.phrase_scores, name_line, last),
        "named": matches.name_weights * ~is_constructor,
        "frame": matches.frame_closeness,
        "pointed_at": max_within(pointed_lines, name_line, last),
        "length": last - name_line,
        "comment_length": name_line - first,
        "is_constructor": is_constructor,
    }


def _pointed_lines(matches: PassageMatches) -> Floats:
    """A frame counts only if its line fits the code."""
    batch, context = matches.batch, matches.context
    pointed = np.zeros(batch.line_count)
    for file, start, end in zip(batch.files, batch.first_lines, batch.first_lines[1:], strict=False):
        for found, place in reversed(places_in(file, context.frames)):
            if place.line is not None:
                pointed[start + place.line] = found.closeness
        if (line := context.links.get(file.row)) and start + line < end:
            pointed[start + line - 1] = 1
    return pointed
