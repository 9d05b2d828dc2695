"""Finding the components that resemble an example in name, signature, documentation, code and meaning."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, Mask, Ragged, best, find, followed_by, sum_by
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import MOST_CODE_TERMS, MOST_CODE_TOKENS, Components
from waypost_model.components.public_usage import shipped_public_usage
from waypost_model.components.search.callers import public_votes
from waypost_model.components.search.priors import known_usage, priors
from waypost_model.components.search.retrieve import shape_overlap
from waypost_model.components.search.weights import WEIGHTS
from waypost_model.components.types import TypeFit, type_fit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.index.bm25 import match
from waypost_model.index.segment import identity
from waypost_model.languages.bodies import code_tokens
from waypost_model.languages.declarations import Kind, Visibility
from waypost_model.languages.jvm import without_comments
from waypost_model.pairs import count_pairs
from waypost_model.text import terms as t

CANDIDATES_BY_TERMS, CANDIDATES_BY_MEANING = 40, 80

_SCORE_WEIGHTS = {"name": 0.15, "head": 0.25, "doc": 0.6, "code": 0.3, "meaning": 0.6, "types": 0.25, "usage": 0.2}
_DEPRECATED_WEIGHT = -0.3
# These weigh what chooses the candidates.
_USAGE_WEIGHT, _TERMS_WEIGHT, _SHAPE_WEIGHT, _VOTES_WEIGHT, _STATIC_WEIGHT, _BODY_WEIGHT = (
    0.5,
    0.1,
    0.5,
    0.3,
    0.08,
    0.35,
)
_TERMS_PER_FIELD = 16
_B = 0.9


@dataclass(frozen=True)
class Example:
    """What candidates are compared with."""

    parsed: ParsedComponent
    code_terms: Keys
    code_tokens: Ragged
    vector: Floats
    code_vector: Floats
    """Where its body says that its description should point."""

    @classmethod
    def of(cls, parsed: ParsedComponent) -> "Example":
        table, code = shipped_static_vectors(), without_comments(parsed.code)
        tokens = code_tokens([code]).truncated(MOST_CODE_TOKENS)
        vector = table.of_texts([parsed.component.purpose])[0]
        return cls(parsed, t.terms(code)[:MOST_CODE_TERMS], tokens, vector, table.of_code(tokens)[0])


@dataclass(frozen=True)
class Similarities:
    """For each candidate, a similarity from 0 to 1 in each respect."""

    index: ComponentIndex
    example: Example
    rows: Ints
    components: list[Component]
    votes: Floats
    """Its share of the votes of the public methods that sound like the example."""

    @cached_property
    def name(self) -> Floats:
        return _cosines(t.terms_of_each(each.simple_name for each in self._with_example))

    @cached_property
    def head(self) -> Floats:
        heads = (
            [c.simple_name, c.class_name, c.returns, *c.parameter_types, *c.parameter_names] for c in self._with_example
        )
        return _cosines(t.terms_of_each(map(" ".join, heads)))

    @cached_property
    def doc(self) -> Floats:
        given = Ragged.of([t.terms(self.example.parsed.doc)])
        return _cosines(Ragged.joined([self.index.rows.lists(Components.doc_terms, self.rows), given]))

    @cached_property
    def code(self) -> Floats:
        given = Ragged.of([self.example.code_terms])
        return _cosines(Ragged.joined([self.index.rows.lists(Components.code_terms, self.rows), given]))

    @cached_property
    def vectors(self) -> Floats:
        """These are of the candidates' purposes, which leave their classes out."""
        return shipped_static_vectors().of_texts(each.purpose for each in self.components)

    @cached_property
    def meaning(self) -> Floats:
        meaning: Floats = self.vectors @ self.example.vector
        return meaning

    @cached_property
    def type_fits(self) -> list[TypeFit]:
        given = self.example.parsed.component
        return [type_fit(given.parameter_types, given.returns, each) for each in self.components]

    @cached_property
    def types(self) -> Floats:
        return np.array([fit.score for fit in self.type_fits])

    @cached_property
    def usage(self) -> Floats:
        return known_usage(self.index, self.rows, WEIGHTS) / (WEIGHTS.call_usage + WEIGHTS.class_usage)

    @cached_property
    def scores(self) -> Floats:
        deprecated = np.array([component.is_deprecated for component in self.components])
        weighted = sum(weight * getattr(self, respect) for respect, weight in _SCORE_WEIGHTS.items())
        scores: Floats = weighted + _DEPRECATED_WEIGHT * deprecated
        return scores

    def only(self, kept: Mask) -> "Similarities":
        return Similarities(
            self.index, self.example, self.rows[kept], list(compress(self.components, kept)), self.votes[kept]
        )

    @property
    def _with_example(self) -> list[Component]:
        return [*self.components, self.example.parsed.component]


def similarities(
    index: ComponentIndex, given: ParsedComponent, allowed: Mask, with_relatives: bool = False
) -> Similarities:
    example = Example.of(given)
    votes = public_votes(index, example.vector)
    found = {row: index.component(row) for row in _candidates(index, example, votes, allowed).tolist()}
    found = {row: other for row, other in found.items() if with_relatives or not is_relative(given.component, other)}
    rows = np.array(list(found), np.int64)
    return Similarities(index, example, rows, list(found.values()), votes[rows])


def others(index: ComponentIndex, given: Component) -> Mask:
    """Select all components of its kind, except itself and its overloads."""
    is_type = index.is_kind(Kind.TYPE)
    kept: Mask = (is_type if given.kind is Kind.TYPE else ~is_type) & (
        index.column(Components.group) != identity(given.name)
    )
    return kept


def is_relative(given: Component, other: Component) -> bool:
    """Without a compiler, an override is known by its annotation, or by a supertype in common.

    Only direct supertypes are known, so the same header in a class that has any counts too.
    """
    if given.kind is Kind.TYPE:
        return other.simple_name in given.supertypes or given.simple_name in other.supertypes
    if given.simple_name != other.simple_name or given.is_static or other.is_static:
        return False
    family = {given.class_name, *given.supertypes} & {other.class_name, *other.supertypes}
    is_inherited = min(given.visibility, other.visibility) > Visibility.PRIVATE and given.supertypes + other.supertypes
    has_same_header = given.parameter_types == other.parameter_types
    return given.overrides or other.overrides or bool(family or (is_inherited and has_same_header))


def _candidates(index: ComponentIndex, example: Example, votes: Floats, allowed: Mask) -> Ints:
    given, ties = example.parsed.component, index.column(Components.group)
    by_terms = np.zeros(len(allowed), np.float32)
    for field, terms, length in (
        (
            Components.WORDS,
            t.joined([t.terms(given.simple_name), t.compounds(given.simple_name)]),
            Components.words_length,
        ),
        (Components.DOC, t.terms(example.parsed.doc), Components.doc_length),
        (Components.CODE, example.code_terms, Components.code_length),
    ):
        rows, shares = match(index.rows, field, _rarest(terms), length, _B).bm25_shares(allowed)
        by_terms[rows] += shares
    by_meaning = 1 + index.rough_cosines(example.vector + _BODY_WEIGHT * example.code_vector)
    by_meaning += _USAGE_WEIGHT * priors(index, WEIGHTS).public_usage + _VOTES_WEIGHT * np.sqrt(votes)
    by_meaning += _TERMS_WEIGHT * by_terms + _STATIC_WEIGHT * index.column(Components.is_static)
    if given.kind is not Kind.TYPE:
        by_meaning += _SHAPE_WEIGHT * shape_overlap(index, given.parameter_types, given.returns)
    return np.union1d(
        best(by_terms, CANDIDATES_BY_TERMS, ties), best(by_meaning * allowed, CANDIDATES_BY_MEANING, ties)
    )


def _rarest(terms: Keys) -> Keys:
    distinct = np.unique(terms)
    return distinct[np.argsort(-shipped_public_usage().idf(distinct), kind="stable")[:_TERMS_PER_FIELD]]


def _cosines(lists: Ragged) -> Floats:
    """Compute the TF-IDF cosine of each list of terms with the last."""
    count = len(lists.sizes)
    owners, terms, times = count_pairs(lists.owners, lists.values)
    weights, is_last = (1 + np.log(times)) * shipped_public_usage().idf(terms.astype(np.uint32)), owners == count - 1
    partner = followed_by(weights[is_last], 0)[find(terms[is_last], terms)]
    norms = np.sqrt(sum_by(owners, weights**2, count))
    cosines: Floats = sum_by(owners, weights * partner, count) / np.maximum(norms * norms[-1], 1e-9)
    return cosines[:-1]
