"""The messages of `.properties` bundles that the report quotes, and the files that use their keys."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Ints, best
from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.index.messages import Messages
from waypost_model.languages.file_kinds import FileKind
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.terms import WeightedTerms

MOST_MESSAGES = 8
MOST_PAIR_WEIGHT = 2


@dataclass(frozen=True, slots=True)
class BundledMessage:
    row: int
    similarity: float
    files: Ints


def match_messages(corpus: Corpus, pairs: WeightedTerms) -> list[BundledMessage]:
    """Return the best first."""
    messages = corpus.messages
    quoted, keys = match(messages, Messages.QUOTED, pairs.keys), messages.column(Messages.key)
    covered = quoted.presence(np.ones(len(pairs.keys))) / np.maximum(messages.column(Messages.length), 1)
    similarity = quoted.presence(quoted.idf * np.minimum(pairs.whole, MOST_PAIR_WEIGHT)) * covered
    rows = best(similarity, MOST_MESSAGES, messages.owners ^ keys)
    uses = corpus.files.hits(Files.EXACT(keys[rows].astype(np.uint32)))
    is_code = corpus.files.column(Files.kind)[uses.row] == FileKind.CODE
    return [
        BundledMessage(row, float(similarity[row]), uses.row[is_code & (uses.key == place)])
        for place, row in enumerate(rows.tolist())
    ]
