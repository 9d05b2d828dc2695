"""What the hover offers for a declaration, and what `check` reports. Silence is the usual answer."""

from collections.abc import Callable

import numpy as np

from waypost_model.arrays import Floats, Mask
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.duplicates.decision import shipped_trees
from waypost_model.components.duplicates.eligibility import could_be_duplicate, could_replace, is_stub
from waypost_model.components.duplicates.features import method_features
from waypost_model.components.duplicates.precedents import shipped_precedents
from waypost_model.components.index.component_index import Caller, ComponentIndex
from waypost_model.components.search.results import Result, Scored, top_results
from waypost_model.components.search.similar import Similarities, others, similarities
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.text.terms import split_identifier

MOST_SUGGESTIONS = 3
LEAST_WHILE_NEW, LEAST_ONCE_SETTLED = 0.25, 0.85
"""A method that has been kept for a month mostly differs from its look-alike on purpose, and costs more to replace."""
WITHIN_OF_BEST = 0.6
"""A further suggestion must have this share of the best one's probability."""

_LEAST_FOR_TYPE, _LEAST_DOC_FOR_TYPE = 0.75, 0.25
_LONGEST_UNWRITTEN_TYPE = 3  # in lines


def for_declaration(
    corpus: ComponentCorpus, given: ParsedComponent, caller: Caller, is_settled: Callable[[], bool] = bool
) -> list[Result]:
    """For a method, a result's score is the probability that it does the same job.

    `is_settled` takes time, and is called only where it decides.
    """
    is_type = given.component.kind is Kind.TYPE
    if not (_is_unwritten(given.component) if is_type else could_be_duplicate(given)):
        return []
    allowed = corpus.index.usable(caller.inside(given)) & others(corpus.index, given.component)
    found = candidates_for(corpus.index, given, allowed)
    if not len(found.rows):
        return []
    scores = _type_scores(found) if is_type else _method_probabilities(found)
    kept = scores >= (_LEAST_FOR_TYPE if is_type else max(LEAST_WHILE_NEW, WITHIN_OF_BEST * scores.max()))
    if not is_type and (scores[kept] < LEAST_ONCE_SETTLED).any() and not is_stub(given) and is_settled():
        kept &= scores >= LEAST_ONCE_SETTLED
    return top_results(corpus, Scored(found.rows[kept], scores[kept], 100), allowed, MOST_SUGGESTIONS)


def candidates_for(index: ComponentIndex, given: ParsedComponent, allowed: Mask) -> Similarities:
    found = similarities(index, given, allowed)
    return found.only(np.array([could_replace(given, other) for other in found.components], bool))


def _method_probabilities(found: Similarities) -> Floats:
    return shipped_trees("methods").probabilities(method_features(found, shipped_precedents()))


def _is_unwritten(given: Component) -> bool:
    """Once a class has members, its name and its Javadoc no longer show that another could take its place."""
    return given.last_line - given.line < _LONGEST_UNWRITTEN_TYPE and not is_test(given.path)


def _type_scores(found: Similarities) -> Floats:
    given = found.example.parsed.component
    says_enough = (found.doc >= _LEAST_DOC_FOR_TYPE) | (len(split_identifier(given.simple_name)) > 1)
    possible = says_enough & np.array([_could_be_same_type(given, other) for other in found.components])
    scores: Floats = np.minimum((found.meaning + found.doc + found.name) / 2, 1) * possible
    return scores


def _could_be_same_type(given: Component, other: Component) -> bool:
    """Rule out a sibling (`JarPacker`, `WarPacker`), and a counterpart (`PingRequest`, `PingResult`)."""
    words, other_words = (split_identifier(each.simple_name) for each in (given, other))
    is_sibling = words != other_words and not set(given.supertypes).isdisjoint(other.supertypes)
    is_counterpart = words[:1] == other_words[:1] and words[-1:] != other_words[-1:]
    return not (is_sibling or is_counterpart)
