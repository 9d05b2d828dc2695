"""How near the words of a file's name are to the report's, by word vectors."""

import numpy as np

from waypost_model.arrays import Ints, sum_by
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals


def signals(inquiry: Inquiry, candidates: Ints, words: WordVectors) -> Signals:
    names = inquiry.corpus.files.lists("name_terms", candidates)
    terms = inquiry.query.terms
    near = (words.of(names.values) @ words.of(terms.keys[terms.summary > 0]).T).max(axis=1, initial=0)
    return {"name_near_summary": sum_by(names.owners, near**2, len(candidates)) / np.maximum(names.sizes, 1)}
