"""Finding components by plain words or by a signature."""

import re
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask, best, relative
from waypost_model.components.component import Visibility
from waypost_model.components.rows import SHAPE, WORDS, component_in
from waypost_model.components.shelf import Stock
from waypost_model.components.signatures import Signature, parse_signature
from waypost_model.components.type_fit import type_fit
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.scoring import match
from waypost_model.java.declarations import Kind
from waypost_model.text import terms as t

FINALISTS = 400
LEAST_COSINE = 0.35
"""A component that shares no word with the query must be at least this close in meaning."""

_ASKING = re.compile(r"(?i)\b(?:(?:in|using|with) java\b|java(?![\w.])|how (?:to|(?:do|can) (?:i|you|we))\b)")


@dataclass(frozen=True, slots=True)
class Weights:
    """Beside a cosine of weight 1."""

    words: float = 0.25
    call_usage: float = 0.2
    class_usage: float = 0.35
    named: float = 0.1
    not_a_method: float = -0.1


WEIGHTS = Weights()
_FULL_CALL_USAGE, _FULL_CLASS_USAGE = np.log1p(2000), np.log1p(8000)
_OWN_CODE = 0.22  # the workspace's components are wanted more than their small usage says
_CURATED = 0.12
_DEPRECATED = -0.4
_NOT_PUBLIC = -0.08
_TYPES = 1.2


def search(
    stock: Stock, query: str, allowed: Mask, encoder: Encoder | None, weights: Weights = WEIGHTS
) -> tuple[Ints, Floats]:
    """The finalists and their scores."""
    signature = parse_signature(query)
    text = " ".join([signature.name, *signature.parameter_names]) if signature else _ASKING.sub(" ", query)
    keys = np.unique(t.joined([t.terms(text), t.compounds(t.words(text))]))
    words = relative(match(stock.index, WORDS, keys, "length", 0.5).bm25() * allowed)
    spelled = " ".join(t.split_identifier(text)) if signature else text
    vector = encoder.encode([spelled])[0] if encoder and spelled.strip() else None
    # Until a component has its vector, its words stand in for its meaning.
    has_vector = (stock.meaning_rows >= 0) & (vector is not None)
    stand_in = 0.6 * words * ~has_vector

    rough = stand_in if vector is None else stand_in + stock.rough_cosines(vector)
    shape = _shape_overlap(stock, signature) if signature else 0
    fixed = weights.words * words + _standing(stock, text, weights)
    relevant = allowed & ((words > 0) | (rough > LEAST_COSINE - 0.1) | (shape > 0))
    promise = 2 + rough + fixed + shape + _usage(weights, *stock.popularity)
    rows = best(promise * relevant, FINALISTS, stock.index.column("group"))

    cosines = stand_in[rows] if vector is None else stand_in[rows] + stock.cosines(vector, rows)
    scores = cosines + fixed[rows] + usage_scores(stock, rows, weights)
    if signature:
        return rows, scores + _signature_fit(stock, signature, rows)
    close = (words[rows] > 0) | (cosines > LEAST_COSINE)
    return rows[close], scores[close]


def most_used(stock: Stock, allowed: Mask) -> tuple[Ints, Floats]:
    """For a search by facets alone."""
    standing = _standing(stock, "", WEIGHTS) + stock.is_curated + 0.5 * ~stock.is_library
    promise = 2 + standing + _usage(WEIGHTS, *stock.popularity)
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


def _standing(stock: Stock, text: str, weights: Weights) -> Floats:
    """What speaks for a component apart from its text and its usage."""
    column, spelled = stock.index.column, t.keys(word.decode() for word in t.words(text))
    named = np.isin(column("class"), spelled) * 0.5 + np.isin(column("name"), spelled) * 0.5
    standing: Floats = (
        weights.named * named
        + weights.not_a_method * (column("kind") != Kind.METHOD)
        + _DEPRECATED * column("is_deprecated")
        + _NOT_PUBLIC * (column("visibility") < Visibility.PUBLIC)
        + _OWN_CODE * ~stock.is_library
        + _CURATED * stock.is_curated
    )
    return standing


def _shape_overlap(stock: Stock, signature: Signature) -> Floats:
    shape = t.keys([f"out {signature.returns}", *(f"in {name}" for name in signature.parameter_types)])
    shared = match(stock.index, SHAPE, shape).presence(np.ones(len(shape))) / len(shape)
    overlap: Floats = _TYPES * shared / (1 + 0.2 * abs(stock.index.column("arity") - len(shape) + 1))
    return overlap


def _signature_fit(stock: Stock, signature: Signature, rows: Ints) -> Floats:
    components = (component_in(stock.index, row) for row in rows.tolist())
    return np.array([_TYPES * type_fit(signature.parameter_types, signature.returns, c) for c in components])
