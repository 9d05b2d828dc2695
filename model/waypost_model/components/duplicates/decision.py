"""The fitted decisions: boosted trees that give the probability that a candidate does the job."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array, Floats, Ints
from waypost_model.storage import replacing


@dataclass(frozen=True)
class Trees:
    """Each array but the first has a row for each tree. Nodes are numbered as in a heap, and all trees are full."""

    feature_names: Array
    features: Ints
    thresholds: Floats
    leaves: Floats
    """These sum to calibrated log-odds."""

    def save(self, path: Path) -> None:
        with replacing(path) as stream:
            np.savez(stream, allow_pickle=False, **vars(self))

    def probabilities(self, features: Mapping[str, Floats | float]) -> Floats:
        values = as_matrix(features, self.feature_names.tolist())
        trees, inner = np.arange(len(self.features)), self.features.shape[1]
        nodes = np.zeros((len(values), len(trees)), np.int64)
        for _ in range(inner.bit_length()):
            asked = np.take_along_axis(values, self.features[trees, nodes], axis=1)
            nodes = 2 * nodes + 1 + (asked > self.thresholds[trees, nodes])
        probabilities: Floats = 1 / (1 + np.exp(-self.leaves[trees, nodes - inner].sum(axis=1)))
        return probabilities


def as_matrix(features: Mapping[str, Floats | float], names: list[str]) -> Floats:
    return np.stack(np.broadcast_arrays(*(features[name] for name in names)), axis=1).astype(np.float32)


def decision_file(name: str) -> Path:
    return Path(__file__).parents[2] / "weights" / f"{name}.npz"


@cache
def shipped_trees(name: str) -> Trees:
    with np.load(decision_file(name), allow_pickle=False) as arrays:
        return Trees(**arrays)
