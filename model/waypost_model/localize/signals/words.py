"""The report's words in a file's body, declarations and name."""

import numpy as np

from waypost_model.index import sources
from waypost_model.index.scoring import match
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals


def signals(inquiry: Inquiry) -> Signals:
    files, terms, pairs = inquiry.corpus.files, inquiry.query.terms, inquiry.query.pairs
    body, weights = inquiry.body, inquiry.term_weights
    summary = terms.summary * inquiry.telling
    members, name = inquiry.member_words, inquiry.name_words
    name_pairs = match(files, sources.NAME_WORDS, pairs.keys, "name_length")
    name_length = np.maximum(files.column("name_length"), 1)
    summary_mass = inquiry.summary_strength * (body.frequencies > 0)
    return {
        "body": body.bm25(weights),
        "body_summary": body.bm25(summary),
        "body_frequency": body.total(inquiry.term_strength[body.hits.key] * np.log1p(body.hits.times)),
        "summary_covered": body.presence(summary_mass / max(summary_mass.sum(), 1e-9)),
        "members": members.bm25(weights),
        "member_pairs": match(files, sources.MEMBER_WORDS, pairs.keys, "member_length", 0.3).bm25(pairs.whole),
        "name": name.bm25(weights),
        "name_covered": np.minimum(name.presence(np.ones(len(weights))) / name_length, 1.2),
        "name_pairs": name_pairs.bm25(pairs.whole),
        "name_pairs_summary": name_pairs.bm25(pairs.summary),
    }
