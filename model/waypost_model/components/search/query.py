"""Step 1: read a query as plain words or as a signature."""

import re
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Keys
from waypost_model.embedding.encoder import Encoder
from waypost_model.languages.java.signatures import Signature, parse_signature
from waypost_model.text import terms as t

_QUESTION_WORDS = re.compile(r"(?i)\b(?:(?:in|using|with) java\b|java(?![\w.])|how (?:to|(?:do|can) (?:i|you|we))\b)")


@dataclass(frozen=True)
class SearchQuery:
    terms: Keys
    spellings: Keys
    """The keys of its words exactly as they were typed, which may be names from the code."""
    signature: Signature | None
    vector: Floats | None


def parse_query(query: str, encoder: Encoder | None) -> SearchQuery:
    signature = parse_signature(query)
    text = " ".join([signature.name, *signature.parameter_names]) if signature else _QUESTION_WORDS.sub(" ", query)
    sentence = " ".join(t.split_identifier(text)) if signature else text
    return SearchQuery(
        np.unique(t.joined([t.terms(text), t.compounds(text)])),
        t.keys(word.decode() for word in t.words(text)),
        signature,
        encoder.vector_of(sentence) if encoder and sentence.strip() else None,
    )
