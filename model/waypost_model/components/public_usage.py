"""What public code shows of the JDK and the common libraries: how often each method is used, and what for."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Keys, Ragged, bounds_of, find, followed_by

SHIPPED_PUBLIC_USAGE = Path(__file__).parents[1] / "weights" / "usage.npz"


@dataclass(frozen=True, eq=False)
class PublicUsage:
    groups: Ints
    """The sorted identities of the qualified names of methods and classes."""
    files: Ints
    """How many files use each. A last 0 is for all others."""
    callers: Ragged
    """The sorted word pieces of what each caller says: a short method's name and summary, or a statement's comment."""
    caller_signs: Array
    called: Ragged
    """The places of the methods that each caller calls."""
    terms: Keys
    term_idf: Floats
    """The last is for a term that public code hardly uses."""

    def places_of(self, groups: Ints) -> Ints:
        return find(self.groups, groups)

    def idf(self, terms: Keys) -> Floats:
        """Unlike a workspace's own IDF, this is the same everywhere, which a fitted decision needs."""
        return self.term_idf[find(self.terms, terms)]


@cache
def shipped_public_usage() -> PublicUsage:
    with np.load(SHIPPED_PUBLIC_USAGE, allow_pickle=False) as arrays:
        return PublicUsage(
            arrays["groups"],
            followed_by(arrays["files"], 0),
            Ragged(arrays["pieces"], bounds_of(arrays["piece_counts"])),
            arrays["signs"],
            Ragged(arrays["called"], bounds_of(arrays["called_counts"])),
            arrays["terms"],
            arrays["term_idf"].astype(np.float32),
        )
