"""Finding components by plain words or by a signature."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Mask, best
from waypost_model.components.component import Visibility
from waypost_model.components.rows import DOC, SHAPE, WORDS, component_in, shape_of
from waypost_model.components.signatures import Signature, parse_signature
from waypost_model.components.stock import Stock
from waypost_model.components.type_fit import type_fit
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.scoring import Field, match
from waypost_model.java.declarations import Kind
from waypost_model.text import terms as t

FINALISTS = 400
LEAST_COSINE = 0.35
"""A component that shares no word with the query must be at least this close in meaning."""

_ASKING = re.compile(r"(?i)\b(?:(?:in|using|with) java\b|java(?![\w.])|how (?:to|(?:do|can) (?:i|you|we))\b)")


@dataclass(frozen=True, slots=True)
class Weights:
    """Beside a cosine of weight 1."""

    words: float = 0.08
    javadoc_words: float = 0.06
    documented: float = 0.24
    call_usage: float = 0.19
    class_usage: float = 0.28
    not_a_method: float = -0.15


WEIGHTS = Weights()
_FULL_CALL_USAGE, _FULL_CLASS_USAGE = np.log1p(2000), np.log1p(8000)
_OWN_CODE = 0.22  # the workspace's components are wanted more than their small usage says
_CURATED = 0.12
_DEPRECATED = -0.4
_CLASS_NAMED, _METHOD_NAMED = 0.06, 0.03
_NOT_PUBLIC = -0.08
_TYPES = 1.2
_MOST_PARAMETERS = 255  # in Java


def search(
    stock: Stock, query: str, allowed: Mask, encoder: Encoder | None, weights: Weights = WEIGHTS
) -> tuple[Ints, Floats]:
    """The finalists and their scores."""
    signature = parse_signature(query)
    text = " ".join([signature.name, *signature.parameter_names]) if signature else _ASKING.sub(" ", query)
    keys = np.unique(t.joined([t.terms(text), t.compounds(text)]))
    words, javadoc = _bm25(stock, WORDS, keys, "length", allowed), _bm25(stock, DOC, keys, "doc_length", allowed)
    spelled = " ".join(t.split_identifier(text)) if signature else text
    vector = encoder.vector_of(spelled) if encoder and spelled.strip() else None
    unknown = np.broadcast_to(0.0, len(allowed))
    rough = unknown if vector is None else stock.rough_cosines(vector)
    shape = shape_overlap(stock, signature.parameter_types, signature.returns) if signature else unknown

    # From here on, only what is relevant is looked at: in a monorepo that is a small part of a million.
    rows = np.flatnonzero(allowed & ((words > 0) | (rough > LEAST_COSINE - 0.1) | (shape > 0)))
    words, javadoc = words.take(rows), javadoc.take(rows)
    # Until a component has its vector, its words stand in for its meaning.
    stand_in = 0.75 * words * (True if vector is None else stock.meaning_rows.take(rows) < 0)
    standing, library_usage = (prior.take(rows) for prior in _priors(stock, weights))
    fixed = stand_in + weights.words * words + weights.javadoc_words * javadoc + standing + _named(stock, text, rows)
    promise = 2 + rough[rows] + fixed + _TYPES * shape[rows] + library_usage
    finalists = best(promise, FINALISTS, stock.index.column("group").take(rows))

    rows = rows[finalists]
    cosines = np.zeros(len(rows)) if vector is None else stock.cosines(vector, rows)
    scores = cosines + fixed[finalists] + usage_scores(stock, rows, weights)
    if signature:
        return rows, scores + _signature_fit(stock, signature, rows)
    close = (words[finalists] > 0) | (cosines > LEAST_COSINE)
    return rows[close], scores[close]


def most_used(stock: Stock, allowed: Mask) -> tuple[Ints, Floats]:
    """For a search by facets alone."""
    standing, library_usage = _priors(stock, WEIGHTS)
    standing = standing + stock.is_curated + 0.5 * ~stock.is_library
    promise = 2 + standing + library_usage
    rows = best(promise * allowed, 25 * FINALISTS, stock.index.column("group"))
    return rows, standing[rows] + usage_scores(stock, rows, WEIGHTS)


def usage_scores(stock: Stock, rows: Ints, weights: Weights) -> Floats:
    """A use in the workspace counts for several in a library: it shows what this team already relies on."""
    own = [3 * stock.workspace_uses(column, rows) for column in ("call", "class")]
    calls, classes = (np.log(np.exp(known[rows]) + uses) for known, uses in zip(stock.popularity, own, strict=True))
    return _usage(weights, calls, classes)


def _usage(weights: Weights, calls: Floats, classes: Floats) -> Floats:
    usage: Floats = weights.call_usage * np.minimum(calls / _FULL_CALL_USAGE, 1)
    usage += weights.class_usage * np.minimum(classes / _FULL_CLASS_USAGE, 1)
    return usage


def _bm25(stock: Stock, field: Field, keys: Keys, length: str, allowed: Mask) -> Floats:
    scores = np.zeros(len(allowed))
    rows, shares = match(stock.index, field, keys, length, 0.5).bm25_shares(allowed)
    scores[rows] = shares
    return scores


def _named(stock: Stock, text: str, rows: Ints) -> Floats:
    spelled = t.keys(word.decode() for word in t.words(text))
    is_class, is_method = (np.isin(stock.index.column(name).take(rows), spelled) for name in ("class", "name"))
    return _CLASS_NAMED * is_class + _METHOD_NAMED * is_method


@lru_cache(maxsize=1)
def _priors(stock: Stock, weights: Weights) -> tuple[Floats, Floats]:
    """What speaks for each component whatever the query: its standing, and its usage within its library."""
    column = stock.index.column
    # A library explains most what matters most. A team's own code often has no Javadoc, whatever its worth.
    documented = np.where(stock.is_library, np.log1p(column("doc_length")) / 5, 0.8)
    standing: Floats = (
        weights.documented * documented
        + weights.not_a_method * (column("kind") != Kind.METHOD)
        + _DEPRECATED * column("is_deprecated")
        + _NOT_PUBLIC * (column("visibility") < Visibility.PUBLIC)
        + _OWN_CODE * ~stock.is_library
        + _CURATED * stock.is_curated
    )
    return standing, _usage(weights, *stock.popularity)


def shape_overlap(stock: Stock, parameter_types: Sequence[str], returns: str) -> Floats:
    """From 0 to 1: a rough `type_fit` for all components at once."""
    shape = t.keys(shape_of(parameter_types, returns))
    overlap = match(stock.index, SHAPE, shape).presence(np.full(len(shape), 1 / len(shape)))
    by_arity = 1 + 0.2 * abs(np.arange(_MOST_PARAMETERS + 1) - len(parameter_types))
    overlap /= by_arity.take(stock.index.column("arity"), mode="clip")
    return overlap


def _signature_fit(stock: Stock, signature: Signature, rows: Ints) -> Floats:
    components = (component_in(stock.index, row) for row in rows.tolist())
    return np.array([_TYPES * type_fit(signature.parameter_types, signature.returns, c) for c in components])
