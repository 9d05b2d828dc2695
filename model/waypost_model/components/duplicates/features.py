"""The evidence that a candidate does the same job as a given method, as the fitted decision reads it."""

import re

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Ragged, find, followed_by, sum_by
from waypost_model.components.component import Component
from waypost_model.components.duplicates.eligibility import is_stub
from waypost_model.components.duplicates.precedents import Precedents
from waypost_model.components.duplicates.wording import coverage, is_opposite
from waypost_model.components.index.rows import Components
from waypost_model.components.public_usage import shipped_public_usage
from waypost_model.components.search.priors import public_uses
from waypost_model.components.search.similar import Example, Similarities
from waypost_model.components.types import is_everyday_type
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.jvm import without_comments
from waypost_model.pairs import count_pairs
from waypost_model.text import terms as t

Features = dict[str, Floats | float]
"""A single number holds for all candidates."""

_TEXT_LITERAL = re.compile(r'"[^"\n]{4,}"')
_CALL = re.compile(r"\w\(")


def method_features(found: Similarities, precedents: Precedents) -> Features:
    features = (
        _of_names(found) | _of_bodies(found) | _of_types(found) | _of_candidates(found) | _of_given(found.example)
    )
    features |= precedents.features(found.example, found.components)
    support = np.sqrt(found.votes) + features["body_says_it"] + np.sqrt(features["precedent_share"])
    overall = found.meaning + found.types + support / 2 + found.usage / 3
    names = np.array([each.simple_name for each in found.components])
    best_of_others = np.where(names[:, None] == names, 0, overall).max(axis=1)
    return features | {"overall": overall, "lead": overall - best_of_others}


def _of_names(found: Similarities) -> Features:
    table, given, others = shipped_static_vectors(), found.example.parsed.component, found.components
    names = table.of_texts(each.simple_name for each in [given, *others])
    descriptions = [f"{each.description} {' '.join(each.parameter_types)}" for each in others]
    about_given = f"{given.purpose} {' '.join(given.parameter_types)} {given.returns}"
    name_covered, least_covered = coverage([given.simple_name], descriptions)
    covers_name, least_covering = coverage([each.simple_name for each in others], [about_given])
    return {
        "meaning": found.meaning,
        "meaning_with_class": found.index.vectors(found.rows) @ found.example.vector,
        "name_terms": found.name,
        "name_meaning": names[1:] @ names[0],
        "name_in_purpose": found.vectors @ names[0],
        "doc_terms": found.doc,
        "name_covered": name_covered,
        "least_covered": least_covered,
        "covers_name": covers_name,
        "least_covering": least_covering,
        "is_opposite": np.array([is_opposite(given.simple_name, each.simple_name) for each in others], float),
        "head_terms": found.head,
        "votes": found.votes,
    }


def _of_bodies(found: Similarities) -> Features:
    example, tokens = found.example, found.index.rows.lists(Components.code_tokens, found.rows)
    has_both = (tokens.sizes > 0) & (not is_stub(example.parsed))
    sizes = np.stack([tokens.sizes, np.full(len(found.rows), example.code_tokens.sizes[0])])
    both = Ragged.joined([tokens, example.code_tokens])
    of_pairs = {
        "code_terms": found.code,
        "code_meaning": shipped_static_vectors().of_code(tokens) @ example.code_vector,
        "same_tokens": _jaccard(both.owners, both.values, len(found.rows)),
        "same_token_pairs": _jaccard(
            *t.pairs_within(Ragged(both.values.astype(np.uint32), both.bounds))[::-1], len(found.rows)
        ),
        "size_ratio": sizes.min(axis=0) / np.maximum(sizes.max(axis=0), 1),
    }
    features: Features = {name: values * has_both for name, values in of_pairs.items()}
    words = shipped_static_vectors().of_texts([without_comments(example.parsed.code)])[0]
    vectors = {"body_says_it": example.code_vector, "body_words": words}
    return features | {name: found.vectors @ vector * (not is_stub(example.parsed)) for name, vector in vectors.items()}


def _of_types(found: Similarities) -> Features:
    fits, arity = np.array(found.type_fits, float), len(found.example.parsed.component.parameter_types)
    return {
        "types": found.types,
        "inputs_fit": fits[:, 0],
        "output_fits": fits[:, 1],
        "lacks_receiver": fits[:, 2],
        "more_parameters": np.array([len(each.parameter_types) - arity for each in found.components], float),
    }


def _of_candidates(found: Similarities) -> Features:
    index, (uses, class_uses) = found.index, np.log1p(public_uses(found.index, found.rows))
    return {
        "is_library": index.is_library[found.rows].astype(float),
        "other_is_static": index.column(Components.is_static)[found.rows].astype(float),
        "other_is_constructor": (index.column(Components.kind)[found.rows] == Kind.CONSTRUCTOR).astype(float),
        "other_overrides": np.array([each.overrides for each in found.components], float),
        "public_uses": uses,
        "public_class_uses": class_uses,
    }


def _of_given(example: Example) -> Features:
    """These tell a general helper from a method that is about its own application."""
    parsed, given, tokens = example.parsed, example.parsed.component, np.unique(example.code_tokens.values)
    code, idf = without_comments(parsed.code), shipped_public_usage().idf
    return {
        "is_static": given.is_static,
        "is_stub": is_stub(parsed),
        "is_void": given.returns == "void",
        "is_in_test": is_test(given.path),
        "has_summary": bool(given.summary),
        "parameters": len(given.parameter_types),
        "own_members": len(parsed.own_members),
        "unusual_types": _unusual_types(given),
        "unusual_tokens": float((find(shipped_static_vectors().code_tokens, tokens) < 0).sum()),
        "rarest_in_name": float(idf(t.terms(given.simple_name)).max(initial=0)),
        "size": float(example.code_tokens.sizes[0]),
        "calls": len(_CALL.findall(code)),
        "text_literals": len(_TEXT_LITERAL.findall(code)),
        "body_fits_name": float(example.code_vector @ example.vector),
    }


def _unusual_types(given: Component) -> int:
    has_own = "user defined" in (given.facets.get("parameter_types"), given.facets.get("return_type"))
    return has_own + sum(
        not is_everyday_type(name) for name in (*given.parameter_types, given.returns) if name != "void"
    )


def _jaccard(owners: Ints, values: Array, last: int) -> Floats:
    """Compare each of some bags of values with the last."""
    owners, values, times = count_pairs(owners, values)
    in_last = followed_by(times[owners == last], 0)[find(values[owners == last], values)]
    shared, sizes = sum_by(owners, np.minimum(times, in_last), last + 1), sum_by(owners, times, last + 1)
    similarity: Floats = shared / np.maximum(sizes + sizes[-1] - shared, 1)
    return similarity[:-1]
