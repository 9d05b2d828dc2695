"""From the ranks of the fixed files to the usual measures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Array, Ints

CALIBRATION_BINS = 10


@dataclass(frozen=True, slots=True)
class Outcome:
    ranks: Sequence[int]
    """Of the fixed files, from 1, ascending; a file that was not ranked is missing."""
    fixed: int
    confidence: float | None = None
    """The score of the first result."""
    method_rank: float | None = None
    """Of the first changed method; infinite if none is shown, None if the fix changed no method."""
    line_rank: float | None = None
    """The same for the lines that are shown."""
    production: "Outcome | None" = None
    """For the files that users see, against the fix's production files."""

    @property
    def first(self) -> float:
        return self.ranks[0] if self.ranks else np.inf

    @property
    def average_precision(self) -> float:
        return sum(found / rank for found, rank in enumerate(self.ranks, 1)) / self.fixed


def ranks_in(order: Ints, fixed: Ints) -> list[int]:
    return [int(place) + 1 for place in np.flatnonzero(np.isin(order, fixed))]


def summarize(outcomes: Sequence[Outcome]) -> dict[str, float]:
    if not outcomes:
        return {"cases": 0}
    first = np.array([outcome.first for outcome in outcomes])
    measures = {f"acc{k}": np.mean(first <= k) for k in (1, 5, 10, 20)}
    measures |= {
        "map": np.mean([outcome.average_precision for outcome in outcomes]),
        "mrr": np.mean(1 / first),
    }
    if methods := [outcome.method_rank for outcome in outcomes if outcome.method_rank is not None]:
        measures |= {f"method_acc{k}": np.mean(np.array(methods) <= k) for k in (1, 5, 10)}
    if lines := [outcome.line_rank for outcome in outcomes if outcome.line_rank is not None]:
        measures |= {f"line_acc{k}": np.mean(np.array(lines) <= k) for k in (1, 5, 10)}
    if scored := [(o.confidence, o.first == 1) for o in outcomes if o.confidence is not None]:
        measures["ece"] = calibration_error(*np.array(scored).T)
    return {"cases": len(outcomes), **{name: round(float(value), 4) for name, value in measures.items()}}


def summarize_production(outcomes: Sequence[Outcome]) -> dict[str, float]:
    return summarize([outcome.production for outcome in outcomes if outcome.production])


def calibration_error(confidence: Array, right: Array) -> np.float64:
    """The expected gap between a score and how often results with that score are right."""
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return np.float64(np.abs(np.bincount(bins, confidence - right)).sum() / len(confidence))
