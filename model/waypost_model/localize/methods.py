"""Within a suspect file: the evidence about each method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Ragged, best_of_each, find, followed_by, relative_in
from waypost_model.index.sources import SPAN_FIRST_LINE, SPAN_KIND, SPAN_LAST_LINE, SPAN_NAME, SPAN_NAME_LINE
from waypost_model.java.declarations import Kind
from waypost_model.localize.dossier import Dossier
from waypost_model.localize.evidence import CANDIDATES
from waypost_model.localize.reading import Reading
from waypost_model.localize.signals import Signals, chosen
from waypost_model.text import terms as t


@dataclass(frozen=True)
class MethodEvidence:
    """Lines and methods are numbered as in the reading's pages."""

    reading: Reading
    word_facts: Signals

    def shortlists(self) -> Ragged:
        """For each file, its likelier methods, best first."""
        files, count = self.reading.pages.method_files, len(self.reading.rows)
        promise = sum(relative_in(files, self._signals[name], count) for name in ("words", "frame", "named", "length"))
        return best_of_each(files, np.asarray(promise), CANDIDATES, count)

    def dossier(self, methods: Ints) -> Dossier:
        """Of one file's methods, or of a table with a row for each file."""
        return Dossier(chosen(self._signals, methods), self.word_facts, chosen(self._word_signals, methods))

    @cached_property
    def _word_signals(self) -> Signals:
        reading, count = self.reading, len(self.reading.pages.method_spans)
        return {
            "word_in_method": reading.words_in_methods(np.arange(count), count),
            "word_in_heading": reading.words_in_headings(np.arange(count), count),
        }

    @cached_property
    def _signals(self) -> Signals:
        reading, inquiry, spans = self.reading, self.reading.inquiry, self.reading.pages.method_spans
        summary = inquiry.summary_strength
        first, name_line, last = spans[:, SPAN_FIRST_LINE:].T
        mentioned = followed_by(inquiry.mention_weights, 0)
        names, order = inquiry.mention_keys, np.argsort(inquiry.mention_keys)
        is_constructor = spans[:, SPAN_KIND] == Kind.CONSTRUCTOR
        named = mentioned[followed_by(order, -1)[find(names[order], spans[:, SPAN_NAME])]]
        return {
            "words": reading.method_strengths,
            "summary_words": reading.method_scores(summary),
            "heading": reading.pages.at_headings(reading.line_strengths),
            "summary_heading": reading.pages.at_headings(reading.line_scores(summary)),
            "best_line": _best_within(reading.line_strengths, name_line, last),
            "best_phrase": _best_within(reading.line_phrases, name_line, last),
            "named": named * ~is_constructor,
            "frame": self._frames(),
            "pointed_at": _best_within(self.pointed_lines, name_line, last),
            "length": last - name_line,
            "comment_length": name_line - first,
            "is_constructor": is_constructor,
        }

    def _frames(self) -> Floats:
        """By name, since the line numbers of a trace are often of another version."""
        reading, spans = self.reading, self.reading.pages.method_spans
        rows = reading.rows[reading.pages.method_files]
        closeness = np.zeros(len(spans))
        for call in self._calls_here:
            here = (rows == call[0]) & (spans[:, SPAN_NAME] == call[1])
            closeness[here] = np.maximum(closeness[here], self._calls_here[call])
        return closeness

    @cached_property
    def _calls_here(self) -> dict[tuple[int, int], float]:
        rows = set(self.reading.rows.tolist())
        calls = sorted((c for c in self.reading.inquiry.calls if c.file in rows), key=lambda c: -c.depth)
        return {(call.file, t.key(call.frame.method)): 1 / (1 + call.depth) for call in calls}

    @cached_property
    def pointed_lines(self) -> Floats:
        """Lines that a link names, or a frame whose method really is at that line."""
        pages, inquiry = self.reading.pages, self.reading.inquiry
        pointed = np.zeros(pages.line_count)
        for file, start, end in zip(pages.files, pages.first_lines, pages.first_lines[1:], strict=False):
            if (line := inquiry.linked.get(file.row)) and start + line < end:
                pointed[start + line - 1] = 1
            for call in inquiry.calls:
                if call.file == file.row and call.frame.line:
                    spans, line = file.spans[file.spans[:, SPAN_KIND] != Kind.TYPE], call.frame.line - 1
                    around = (spans[:, SPAN_NAME_LINE] <= line) & (line <= spans[:, SPAN_LAST_LINE])
                    named = spans[:, SPAN_NAME] == t.key(call.frame.method)
                    if (around & (named | ~named.any())).any():  # no such name: an anonymous class's method
                        pointed[start + line] = max(pointed[start + line], 1 / (1 + call.depth))
        return pointed


def _best_within(line_values: Floats, first: Ints, last: Ints) -> Array:
    if not len(first):
        return np.zeros(0)
    return np.maximum.reduceat(followed_by(line_values, 0), np.stack([first, last + 1], axis=1).ravel())[::2]
