"""What speaks for a component whatever the query: its documentation, its origin, and how much it is used."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.public_usage import shipped_public_usage
from waypost_model.components.search.weights import Weights
from waypost_model.languages.declarations import Kind, Visibility

WORKSPACE_USE = 5
"""A use in the workspace counts for this many in public code, because it shows what the team already relies on."""

_FULL_CALL_USAGE, _FULL_CLASS_USAGE = np.log1p(2000), np.log1p(8000)
_FULL_DOCUMENTATION = 5  # as the logarithm of a number of terms
_UNKNOWN_DOCUMENTATION = 0.7


class Priors(NamedTuple):
    quality: Floats
    public_usage: Floats


@lru_cache(maxsize=1)
def priors(index: ComponentIndex, weights: Weights) -> Priors:
    # A library explains most what matters most. Compiled code and a team's own say nothing by having no Javadoc.
    lengths = index.column(Components.doc_length)
    has_javadoc = index.is_library & (np.bincount(index.source_numbers, lengths) > 0).take(index.source_numbers)
    documentation = np.log1p(lengths, dtype=np.float32) / _FULL_DOCUMENTATION
    quality = weights.documented * np.where(has_javadoc, documentation, _UNKNOWN_DOCUMENTATION)
    for weight, holds in (
        (weights.not_a_method, ~index.is_kind(Kind.METHOD)),
        (weights.deprecated, index.column(Components.is_deprecated) > 0),
        (weights.not_public, index.column(Components.visibility) < Visibility.PUBLIC),
        (weights.own_code, ~index.is_library),
        (weights.curated, index.is_curated),
    ):
        quality += np.float32(weight) * holds
    return Priors(quality, _presumed(weights, _usage(weights, *public_uses(index, slice(None))), index.is_jdk))


def public_uses(index: ComponentIndex, rows: Ints | slice) -> Ints:
    """Return two rows: how many public files use each component, and how many use its class."""
    return shipped_public_usage().files.take(index.public_places[:, rows])


def usage_scores(index: ComponentIndex, rows: Ints, weights: Weights) -> Floats:
    return _presumed(weights, known_usage(index, rows, weights), index.is_jdk[rows])


def known_usage(index: ComponentIndex, rows: Ints, weights: Weights) -> Floats:
    """Score the usage of some rows in public code and in the workspace together."""
    own = [index.workspace_uses(index.column(column)[rows]) for column in (Components.call, Components.class_name)]
    return _usage(weights, *(public_uses(index, rows) + WORKSPACE_USE * np.array(own)))


def _presumed(weights: Weights, usage: Floats, is_jdk: Mask) -> Floats:
    lacking = weights.call_usage + weights.class_usage - usage
    presumed: Floats = usage + weights.presumed_usage * lacking * ~is_jdk
    return presumed


def _usage(weights: Weights, calls: Ints, classes: Ints) -> Floats:
    usage: Floats = weights.call_usage * np.minimum(np.log1p(calls, dtype=np.float32) / float(_FULL_CALL_USAGE), 1)
    usage += weights.class_usage * np.minimum(np.log1p(classes, dtype=np.float32) / float(_FULL_CLASS_USAGE), 1)
    return usage
