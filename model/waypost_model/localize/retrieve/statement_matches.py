"""The files whose string literals would print the report's log records and exception messages."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import best, max_by, sum_by, sums_of_equal
from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.index.index import Index
from waypost_model.report.report import Report, TraceRole
from waypost_model.text import terms as t

MOST_MESSAGES = 60
MOST_MATCHES = 60

_PAIRS_OF_FULL_MATCH = 3
_WEIGHT_OF_WRAPPER = 0.6


@dataclass(frozen=True, slots=True)
class PrintedMessage:
    file: int
    text: str
    is_thrown: bool
    strength: float
    """From 0 to 1: how much of the text the file holds, how few others do, and how near the failure the text stands."""


def match_statements(files: Index, report: Report) -> list[PrintedMessage]:
    """Return the strongest first."""
    messages = _weighted_messages(report)[:MOST_MESSAGES]
    if not messages:
        return []
    pairs, message_of = t.pairs_within(t.terms_by_line("\n".join(text for text, _, _ in messages)))
    found = match(files, Files.QUOTED, pairs)
    cells, held = sums_of_equal(message_of[found.hits.key] * files.size + found.hits.row, np.ones(len(found.hits.row)))
    which, rows = np.divmod(cells, files.size)
    shares = (held / max_by(which, held, len(messages))[which]) ** 3
    strengths = shares * np.minimum(held / _PAIRS_OF_FULL_MATCH, 1) / sum_by(which, shares, len(messages))[which] ** 0.7
    strengths *= np.array([weight for _, _, weight in messages])[which]
    strongest = best(strengths, MOST_MATCHES, files.owners[rows])
    return [
        PrintedMessage(row, messages[number][0], messages[number][1], strength)
        for row, number, strength in zip(*(each[strongest].tolist() for each in (rows, which, strengths)), strict=True)
    ]


def _weighted_messages(report: Report) -> list[tuple[str, bool, float]]:
    """List each message with whether it was thrown, and its weight."""
    thrown = [
        (trace.message, True, failure.weight * (1 if trace is failure.traces[-1] else _WEIGHT_OF_WRAPPER))
        for failure in report.failures
        for trace in failure.traces
        if trace.message and trace.role is not TraceRole.THREAD
    ]
    logged = [(record.message, False, record.weight) for record in report.records]
    return sorted(thrown + logged, key=lambda message: -message[2])
