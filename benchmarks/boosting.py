"""Fitting boosted trees with calibrated probabilities, in the form that Waypost ships."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import lightgbm
import numpy as np
from scipy.optimize import minimize

from waypost_model.arrays import Array, Floats
from waypost_model.components.duplicates.decision import Trees

FOLDS = 4
_PARAMETERS = {
    "objective": "binary", "learning_rate": 0.06, "num_leaves": 20, "min_data_in_leaf": 30, "feature_fraction": 0.5,
    "lambda_l2": 10, "min_sum_hessian_in_leaf": 1, "verbose": -1, "deterministic": True, "force_col_wise": True,
    "num_threads": 1,
}  # fmt: skip


@dataclass(frozen=True)
class Table:
    names: list[str]
    values: Floats
    labels: Array
    weights: Floats
    groups: Sequence[str]
    """Rows of one group are never split between fitting and calibrating."""


def fit_trees(
    table: Table, rising: Collection[str], falling: Collection[str], count: int, depth: int
) -> tuple[Trees, Floats]:
    """Return the trees, and each row's probability from a fit that left its group out.

    The probability can only rise with the `rising` features, and only fall with the `falling` ones.
    """
    directions = [(name in rising) - (name in falling) for name in table.names]
    parameters = _PARAMETERS | {"max_depth": depth, "monotone_constraints": directions}

    def fitted(rows: Array) -> Any:
        return lightgbm.train(
            parameters, lightgbm.Dataset(table.values[rows], table.labels[rows], weight=table.weights[rows]), count
        )

    folds, logits = np.array([crc32(each.encode()) % FOLDS for each in table.groups]), np.zeros(len(table.labels))
    for fold in range(FOLDS):
        logits[folds == fold] = fitted(folds != fold).predict(table.values[folds == fold], raw_score=True)
    slope, offset = _platt(logits, table)
    dumped = fitted(folds >= 0).dump_model()["tree_info"]
    features, thresholds, leaves = map(
        np.array, zip(*(_as_heap(each["tree_structure"], depth) for each in dumped), strict=True)
    )
    trees = Trees(
        np.array(table.names),
        features.astype(np.uint8),
        thresholds,
        (slope * leaves + offset / len(leaves)).astype(np.float32),
    )
    return trees, 1 / (1 + np.exp(-slope * logits - offset))


def _platt(logits: Floats, table: Table) -> tuple[float, float]:
    signs = np.where(table.labels, -1, 1)
    found = minimize(
        lambda x: np.average(np.logaddexp(0, signs * (x[0] * logits + x[1])), weights=table.weights), [1, 0], tol=1e-9
    )
    return float(found.x[0]), float(found.x[1])


def _as_heap(root: dict[str, Any], depth: int) -> tuple[list[int], list[float], list[float]]:
    """A leaf above the full depth is repeated below itself."""
    nodes = [root]
    for place in range(2**depth - 1):
        nodes += [nodes[place].get(side, nodes[place]) for side in ("left_child", "right_child")]
    inner, leaves = nodes[: 2**depth - 1], nodes[2**depth - 1 :]
    return (
        [n.get("split_feature", 0) for n in inner],
        [n.get("threshold", 0) for n in inner],
        [n["leaf_value"] for n in leaves],
    )
