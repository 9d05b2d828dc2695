"""Messages that the report quotes, from string literals or through `.properties` bundles."""

import numpy as np

from waypost_model.index import sources
from waypost_model.index.scoring import match
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals


def signals(inquiry: Inquiry) -> Signals:
    pairs = inquiry.query.pairs
    literals = match(inquiry.corpus.files, sources.QUOTED, pairs.keys)
    bundled = inquiry.blank()
    for message in inquiry.bundled_messages:
        bundled[message.files] += message.likeness / max(len(message.files), 1) ** 0.5
    return {
        "literal": literals.presence(np.minimum(pairs.whole, 2) / np.maximum(literals.frequencies, 1) ** 0.5),
        "bundled_message": bundled,
    }
