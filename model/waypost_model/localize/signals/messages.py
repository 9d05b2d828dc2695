"""Messages that the report quotes, from string literals or through `.properties` bundles."""

import numpy as np

from waypost_model.arrays import Floats, max_by
from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.message_matches import MOST_PAIR_WEIGHT
from waypost_model.localize.signals import Signals
from waypost_model.text import terms as t


def signals(context: QueryContext) -> Signals:
    pairs = context.query.pairs
    literals = match(context.corpus.files, Files.QUOTED, pairs.keys)
    bundled, bundles = context.zeros(), context.zeros()
    for message in context.messages:
        bundled[message.files] += message.similarity / max(len(message.files), 1) ** 0.5
        bundle = context.corpus.files.rows_owned_by(context.corpus.messages.owner(message.row))
        bundles[bundle] += message.similarity * bool(len(message.files))
    printed, thrown = context.zeros(), context.zeros()
    for found in reversed(context.printed):
        printed[found.file] = found.strength
        if found.is_thrown:
            thrown[found.file] = found.strength
    return {
        "literal": literals.presence(
            np.minimum(pairs.whole, MOST_PAIR_WEIGHT) / np.maximum(literals.frequencies, 1) ** 0.5
        ),
        "bundled_message": bundled,
        "bundle_of_used_message": bundles,
        "printed_message": printed,
        "thrown_message": thrown,
        "logger": _loggers(context),
    }


def _loggers(context: QueryContext) -> Floats:
    """A logger is usually named after the class that holds it."""
    records = context.query.report.records
    which, rows = context.corpus.by(Files.name).members(t.keys(each.logger.rpartition(".")[2] for each in records))
    return max_by(rows, np.array([each.weight for each in records])[which], context.corpus.files.size)
