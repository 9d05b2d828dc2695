"""Helpers of public code whose equivalents are known. What served a helper like this one is likely to serve again."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask, Ragged
from waypost_model.components.component import Component
from waypost_model.components.duplicates.eligibility import is_stub
from waypost_model.components.search.similar import Example
from waypost_model.components.types import shape_of
from waypost_model.embedding.lines import unit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.index.segment import identities, identity
from waypost_model.storage import replacing

SHIPPED_PRECEDENTS = Path(__file__).parents[2] / "weights" / "precedents.npz"

_BODY_SHARE, _SHAPE_SHARE = 0.45, 0.15
_TEMPERATURE, _SIMILARITY_OF_PRIOR = 0.06, 0.65
"""A helper's vote falls by a factor of e for each `_TEMPERATURE` of similarity. One more vote is always for none."""


@dataclass(frozen=True, eq=False)
class Precedents:
    names: Floats
    bodies: Floats
    """That of a stub is zeros."""
    shapes: Ints
    equivalents: Ragged
    """The identities of each one's `Class.method`. Many helpers have none."""

    @classmethod
    def of(cls, examples: Sequence[Example], equivalents: Sequence[Collection[str]]) -> "Precedents":
        return cls(
            shipped_static_vectors().of_texts(each.parsed.component.simple_name for each in examples),
            np.array([each.code_vector * (not is_stub(each.parsed)) for each in examples]),
            np.array([_shape(each.parsed.component) for each in examples]),
            Ragged.of([identities(sorted(names)) for names in equivalents]),
        )

    def only(self, kept: Mask) -> "Precedents":
        """The others are blanked, so that they resemble nothing."""
        return Precedents(self.names * kept[:, None], self.bodies * kept[:, None], self.shapes * kept, self.equivalents)

    def save(self, path: Path) -> None:
        names, bodies = (np.rint(127 * each).astype(np.int8) for each in (self.names, self.bodies))
        lists = {"equivalents": self.equivalents.values, "bounds": self.equivalents.bounds}
        with replacing(path) as stream:
            np.savez_compressed(stream, allow_pickle=False, names=names, bodies=bodies, shapes=self.shapes, **lists)

    def features(self, example: Example, others: Sequence[Component]) -> dict[str, Floats]:
        given = example.parsed.component
        by_name = self.names @ shipped_static_vectors().of_texts([given.simple_name])[0]
        by_body = (self.bodies @ example.code_vector) * (not is_stub(example.parsed))
        has_shape = self.shapes == _shape(given)
        by_both = np.where(by_body == 0, by_name - 0.1, (1 - _BODY_SHARE) * by_name + _BODY_SHARE * by_body)
        similarity = (1 - _SHAPE_SHARE) * by_both + _SHAPE_SHARE * has_shape
        votes = np.exp((similarity - _SIMILARITY_OF_PRIOR) / _TEMPERATURE)
        candidates, pairs = np.nonzero(identities(list(map(short_name, others)))[:, None] == self.equivalents.values)
        helpers = self.equivalents.owners[pairs]

        def highest(values: Floats) -> Floats:
            found = np.zeros(len(others))
            np.maximum.at(found, candidates, values[helpers])
            return found

        nearest = highest(similarity)
        return {
            "precedent": nearest,
            "precedent_name": highest(by_name * has_shape),
            "precedent_body": highest(by_body),
            "precedent_share": np.bincount(candidates, votes[helpers], len(others)) / (votes.sum() + 1),
            "behind_precedent": nearest - similarity.max(),
        }


def short_name(component: Component) -> str:
    return f"{component.class_name}.{component.simple_name}"


@cache
def shipped_precedents() -> Precedents:
    with np.load(SHIPPED_PRECEDENTS, allow_pickle=False) as arrays:
        names, bodies = (unit(arrays[name].astype(np.float32)) for name in ("names", "bodies"))
        return Precedents(names, bodies, arrays["shapes"], Ragged(arrays["equivalents"], arrays["bounds"]))


def _shape(method: Component) -> int:
    return identity(" ".join(sorted(shape_of(method.parameter_types, method.returns)[1::2])))
