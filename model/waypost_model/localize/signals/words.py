"""The report's words in a file's body, declarations and name."""

import numpy as np

from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals import Signals

_MEMBER_PAIRS_B = 0.3
_MOST_COVERAGE = 1.2
"""A name's compound counts as a term too, so more than all of its terms can match."""


def signals(context: QueryContext) -> Signals:
    files, terms, pairs = context.corpus.files, context.query.terms, context.query.pairs
    body, weights = context.terms.body, context.terms.weights
    summary = terms.summary * context.commits.commit_idf
    members, name = context.terms.member_words, context.terms.name_words
    name_pairs = match(files, Files.NAME_WORDS, pairs.keys, Files.name_length)
    name_length = np.maximum(files.column(Files.name_length), 1)
    summary_mass = context.terms.summary_strengths * (body.frequencies > 0)
    return {
        "body": body.bm25(weights),
        "body_summary": body.bm25(summary),
        "body_frequency": body.total(context.terms.strengths[body.hits.key] * np.log1p(body.hits.times)),
        "summary_covered": body.presence(summary_mass / max(summary_mass.sum(), 1e-9)),
        "members": members.bm25(weights),
        "member_pairs": match(files, Files.MEMBER_WORDS, pairs.keys, Files.member_length, _MEMBER_PAIRS_B).bm25(
            pairs.whole
        ),
        "name": name.bm25(weights),
        "name_covered": np.minimum(name.presence(np.ones(len(weights))) / name_length, _MOST_COVERAGE),
        "name_pairs": name_pairs.bm25(pairs.whole),
        "name_pairs_summary": name_pairs.bm25(pairs.summary),
    }
