"""What speaks for a component whatever the query: its documentation, its origin, and how much it is used."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.search.weights import Weights
from waypost_model.languages.declarations import Kind, Visibility

WORKSPACE_USE = 3
"""A use in the workspace counts for this many in a library, because it shows what the team already relies on."""

_FULL_CALL_USAGE, _FULL_CLASS_USAGE = np.log1p(2000), np.log1p(8000)
_FULL_DOCUMENTATION = 5  # as the logarithm of a number of terms
_OWN_DOCUMENTATION = 0.8


class Priors(NamedTuple):
    quality: Floats
    library_usage: Floats


@lru_cache(maxsize=1)
def priors(index: ComponentIndex, weights: Weights) -> Priors:
    # A library explains most what matters most. A team's own code often has no Javadoc, whatever its worth.
    in_library = np.log1p(index.column(Components.doc_length)) / _FULL_DOCUMENTATION
    quality: Floats = (
        weights.documented * np.where(index.is_library, in_library, _OWN_DOCUMENTATION)
        + weights.not_a_method * ~index.is_kind(Kind.METHOD)
        + weights.deprecated * index.column(Components.is_deprecated)
        + weights.not_public * (index.column(Components.visibility) < Visibility.PUBLIC)
        + weights.own_code * ~index.is_library
        + weights.curated * index.is_curated
    )
    return Priors(quality, _usage(weights, *index.popularity))


def usage_scores(index: ComponentIndex, rows: Ints, weights: Weights) -> Floats:
    """Score the usage of some rows in their library and in the workspace together."""
    own = [WORKSPACE_USE * index.workspace_uses(column, rows) for column in (Components.call, Components.class_name)]
    calls, classes = (np.log(np.exp(known[rows]) + uses) for known, uses in zip(index.popularity, own, strict=True))
    return _usage(weights, calls, classes)


def _usage(weights: Weights, calls: Floats, classes: Floats) -> Floats:
    usage: Floats = weights.call_usage * np.minimum(calls / _FULL_CALL_USAGE, 1)
    usage += weights.class_usage * np.minimum(classes / _FULL_CLASS_USAGE, 1)
    return usage
