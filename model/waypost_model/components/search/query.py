"""Step 1: read a query as a name, as plain words or as a signature."""

import re
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Keys
from waypost_model.embedding.encoder import Encoder
from waypost_model.embedding.lines import unit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.languages.java.signatures import Signature, parse_signature
from waypost_model.text import terms as t

_QUESTION_WORDS = re.compile(r"(?i)\b(?:(?:in|using|with) java\b|java(?![\w.])|how (?:to|(?:do|can) (?:i|you|we))\b)")
_NAME = re.compile(r"(?:[a-z]\w*\.)*(?:(?:[A-Z]\w*\.)*([A-Z]\w*)(?:[ .#]|::))?(\w+)(?:\(\))?")


@dataclass(frozen=True)
class SearchQuery:
    text: str
    terms: Keys
    spellings: Keys
    """The keys of its words exactly as they were typed, which may be names from the code."""
    class_name: str
    name: str
    """It has a name, and perhaps a class, if it could be just `name`, `Class.name` or `Class name`."""
    signature: Signature | None
    vector: Floats
    """In the space of the static vectors. It is zeros if no word is known."""


def parse_query(query: str, encoder: Encoder | None) -> SearchQuery:
    signature, named, table = parse_signature(query), _NAME.fullmatch(query), shipped_static_vectors()
    text = " ".join([signature.name, *signature.parameter_names]) if signature else _QUESTION_WORDS.sub(" ", query)
    vector = table.of_texts([text])[0]
    if encoder and text.strip():
        vector = unit(vector + table.projected(encoder.encode([text])[0]))
    return SearchQuery(
        text,
        np.unique(t.joined([t.terms(text), t.compounds(text)])),
        t.keys(word.decode() for word in t.words(text)),
        (named[1] or "") if named else "",
        named[2] if named else "",
        signature,
        vector,
    )
