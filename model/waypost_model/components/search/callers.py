"""What callers say. As a link's text describes a page, the callers that sound like a query vote for what they call."""

import numpy as np

from waypost_model.arrays import Floats, Ints, Ragged, best, find, followed_by, sum_by
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.public_usage import shipped_public_usage
from waypost_model.embedding.static import differing_signs, shipped_static_vectors

SHORTLIST = 400
TEMPERATURE = 0.06
NEUTRAL_COSINE = 0.6
"""A caller that is this close has one vote, and as much is always withheld. So far-off callers decide nothing."""
MOST_CALLS = 12
"""A method that calls more than this says little of each."""


def public_votes(index: ComponentIndex, vector: Floats) -> Floats:
    """Give each component its share of the votes of public code, from 0 to 1."""
    public, table = shipped_public_usage(), shipped_static_vectors()
    differing = differing_signs(public.caller_signs, vector)
    near = np.flatnonzero(differing <= np.bincount(differing).cumsum().searchsorted(SHORTLIST))[: 4 * SHORTLIST]
    called = public.called.take(near)
    shares = _shares(table.of_pieces(public.callers.take(near)) @ vector, called)
    votes: Floats = sum_by(called.values, shares, len(public.files)).astype(np.float32).take(index.public_places[0])
    return votes


def workspace_votes(index: ComponentIndex, vector: Floats, rough_cosines: Floats) -> tuple[Ints, Floats]:
    """Return the rows that the workspace's own methods vote for, and their shares."""
    counts, calls = index.column(Components.call_count), index.column(Components.call)
    voters = best(rough_cosines * ((counts > 0) & (counts <= MOST_CALLS) & index.rows.live), SHORTLIST // 4, calls)
    if not len(voters):
        return voters, np.zeros(0)
    called = index.rows.lists(Components.calls, voters)
    keys, which = np.unique(called.values, return_inverse=True)
    shares = sum_by(which, _shares(index.vectors(voters) @ vector, called), len(keys))
    rows = np.flatnonzero(np.isin(calls, keys[shares > 0.02]))
    return rows, followed_by(shares, 0)[find(keys, calls[rows])]


def _shares(cosines: Floats, called: Ragged) -> Floats:
    """Return the share that each call gets."""
    weights = np.exp((cosines - NEUTRAL_COSINE) / TEMPERATURE)
    shares: Floats = (weights / (1 + weights.sum()) / np.sqrt(called.sizes)).take(called.owners)
    return shares
