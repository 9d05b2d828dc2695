"""Messages that the report quotes, from string literals or through `.properties` bundles."""

import numpy as np

from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.message_matches import MOST_PAIR_WEIGHT
from waypost_model.localize.signals import Signals


def signals(context: QueryContext) -> Signals:
    pairs = context.query.pairs
    literals = match(context.corpus.files, Files.QUOTED, pairs.keys)
    bundled = context.zeros()
    for message in context.messages:
        bundled[message.files] += message.similarity / max(len(message.files), 1) ** 0.5
    return {
        "literal": literals.presence(
            np.minimum(pairs.whole, MOST_PAIR_WEIGHT) / np.maximum(literals.frequencies, 1) ** 0.5
        ),
        "bundled_message": bundled,
    }
