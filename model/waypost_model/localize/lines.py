"""Within a suspicious method: the lines to look at."""

from collections.abc import Iterator, Sequence

import numpy as np

from waypost_model.arrays import Floats, Ints, best, ranges, relative
from waypost_model.embedding.lines import embed_lines, rarity_in, unit
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.methods import MethodEvidence
from waypost_model.text.terms import joined

LINES_PER_METHOD = 3
LEAST_MEANING = 0.5
"""For a line that shares no word with the report."""


def suspicious_lines(evidence: MethodEvidence, spans: Sequence[Ints], words: WordVectors) -> Iterator[list[int]]:
    """For each span of each file, best first: lines that the report points at, then those most like it."""
    reading, inquiry = evidence.reading, evidence.reading.inquiry
    wanted = [ranges(of_file[:, 0], of_file[:, 1] + 1) for of_file in spans]
    terms = joined(file.lines.take(lines).values for file, lines in zip(reading.files, wanted, strict=True))
    rarity = rarity_in(inquiry.corpus.files, terms)
    weights = (inquiry.term_strength * (inquiry.body.frequencies > 0)).astype(np.float32)
    for file, start, of_file, lines in zip(reading.files, reading.first_lines, spans, wanted, strict=False):
        embedded = embed_lines(file.lines, words, rarity, lines)
        report = unit(weights @ embedded.vectors_of(inquiry.query.terms.keys, words))
        meaning = np.zeros(len(file.lines.sizes))
        meaning[lines] = np.maximum(unit(embedded.lines) @ report, 0)
        for first, last in of_file.tolist():
            read = slice(start + first, start + last + 1)
            leading = _leading(evidence.pointed_lines[read], reading.line_strengths[read], meaning[first : last + 1])
            yield [first + line for line in leading]


def _leading(pointed: Floats, lexical: Floats, meaning: Floats) -> list[int]:
    scores = 10 * pointed + (relative(lexical) + meaning) * ((lexical > 0) | (meaning > LEAST_MEANING))
    lines = best(scores, LINES_PER_METHOD, np.arange(len(scores)))
    return [line for line in lines.tolist() if scores[line] > 0.6 * min(scores[lines[0]], 2)]
