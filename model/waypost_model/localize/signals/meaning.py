"""How near the words of a file's name are to the report's, by word vectors."""

import numpy as np

from waypost_model.arrays import Ints, Ragged, sum_by
from waypost_model.embedding.lines import unit
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals


def signals(inquiry: Inquiry, candidates: Ints, words: WordVectors) -> Signals:
    names = Ragged.of([inquiry.corpus.files.values("name_terms", row) for row in candidates.tolist()])
    vectors, asked = words.of(names.values), words.of(inquiry.query.terms.keys)
    sizes = np.maximum(names.sizes, 1)
    near = (vectors @ asked[inquiry.query.terms.summary > 0].T).max(axis=1, initial=0)
    whole = np.maximum(vectors @ unit(inquiry.term_strength @ asked), 0)
    return {
        "name_near_summary": sum_by(names.owners, near**2, len(sizes)) / sizes,
        "name_near_report": sum_by(names.owners, whole, len(sizes)) / sizes**0.5,
    }
