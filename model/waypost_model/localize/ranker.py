"""The fitted ranker: a few small networks that read a candidate's signals, averaged and calibrated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from waypost_model.arrays import Array, Floats
from waypost_model.localize.signals import Signals


@dataclass(frozen=True)
class Ranker:
    signal_names: Sequence[str]
    mean: Floats
    spread: Floats
    layers: Sequence[tuple[Floats, Floats]]
    """Weights and biases; the first axis runs over the networks."""
    calibration: Floats

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        depth = sum(name.startswith("weights") for name in arrays)
        layers = [(arrays[f"weights{level}"], arrays[f"biases{level}"]) for level in range(depth)]
        return cls(arrays["signals"].tolist(), arrays["mean"], arrays["spread"], layers, arrays["calibration"])

    def to_arrays(self) -> dict[str, Array]:
        arrays = {"signals": np.array(self.signal_names), "mean": self.mean, "spread": self.spread}
        for level, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights{level}": weights, f"biases{level}": biases}
        return arrays | {"calibration": self.calibration}

    def probabilities(self, signals: Signals) -> Floats:
        """For each candidate, the chance that the fix touches it."""
        odds = calibration_inputs(self.logits(signals)) @ self.calibration
        chances: Floats = 1 / (1 + np.exp(-odds))
        return chances

    def logits(self, signals: Signals) -> Floats:
        values = (features(signals, self.signal_names) - self.mean) / self.spread
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self.layers[-1]
        logits: Floats = (values @ weights + biases)[..., 0].mean(axis=0, dtype=np.float64)
        return logits


def features(signals: Signals, names: Sequence[str]) -> Floats:
    """Each signal twice: by its size, and against the best candidate's, which carries over between projects."""
    raw = np.stack([signals[name] for name in names], axis=1).astype(np.float32)
    return np.concatenate([np.log1p(raw), raw / np.maximum(raw.max(axis=0), 1e-6)], axis=1)


def calibration_inputs(logits: Floats) -> Floats:
    """A candidate's share of the suspicion, and the leader's: one fix can touch several files."""
    shares = np.exp(logits - logits.max())
    shares /= shares.sum() + 0.02  # leaves room for the fault to be in none of the candidates
    odds = np.log(shares + 1e-12) - np.log1p(-shares)
    return np.stack([odds, np.log(shares + 1e-12), np.full_like(odds, odds.max()), np.ones_like(odds)], axis=1)
