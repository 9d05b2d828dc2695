"""CBOW vectors of facet values, by which a look-up that finds nothing can say what is nearest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from waypost_model.arrays import Floats
from waypost_model.storage import replacing

SHIPPED_FACET_VECTORS = Path(__file__).parents[2] / "weights" / "facets.npz"
DIMENSIONS = 300


@dataclass(frozen=True)
class FacetVectors:
    by_token: Mapping[str, Floats]
    """A unit vector for each `name=value`."""

    def of(self, tokens: Sequence[str]) -> Floats:
        """A value that the fit never saw gets zeros, so it is equally far from all others."""
        return np.array([self.by_token.get(token, np.zeros(DIMENSIONS)) for token in tokens], np.float32)

    def save(self, path: Path) -> None:
        tokens = sorted(self.by_token)
        with replacing(path) as stream:
            np.savez(stream, allow_pickle=False, tokens=np.array(tokens), vectors=self.of(tokens).astype(np.float16))


def load_facet_vectors(path: Path) -> FacetVectors:
    with np.load(path, allow_pickle=False) as arrays:
        return FacetVectors(dict(zip(arrays["tokens"].tolist(), arrays["vectors"].astype(np.float32), strict=True)))


@cache
def shipped_facet_vectors() -> FacetVectors:
    return load_facet_vectors(SHIPPED_FACET_VECTORS)
