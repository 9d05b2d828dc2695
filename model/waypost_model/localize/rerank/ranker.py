"""The fitted ranker: a few small networks that read the features, averaged and calibrated."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from waypost_model.arrays import Array, Floats, Mask, softmax
from waypost_model.localize.rerank import network
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.signals import Signals

LEADS = 16


class Names(NamedTuple):
    """What a ranker takes from each part of the features."""

    signals: list[str]
    word_facts: list[str]
    word_signals: list[str]

    @classmethod
    def of(cls, features: Features, without: Collection[str] = ()) -> Self:
        return cls(*([name for name in getattr(features, part) if name not in without] for part in cls._fields))


@dataclass(frozen=True)
class Ranker:
    names: Names
    mean: Floats
    spread: Floats
    networks: Sequence[network.Weights]
    calibration: Floats
    """A row of weights for each list."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        stacked = {name.removeprefix("networks."): a for name, a in arrays.items() if name.startswith("networks.")}
        networks = [dict(zip(stacked, weights, strict=True)) for weights in zip(*stacked.values(), strict=True)]
        names = Names(*(arrays[part].tolist() for part in Names._fields))
        return cls(names, arrays["mean"], arrays["spread"], networks, arrays["calibration"])

    def to_arrays(self) -> dict[str, Array]:
        return {
            **{part: np.array(names) for part, names in self.names._asdict().items()},
            **{f"networks.{name}": np.stack([each[name] for each in self.networks]) for name in self.networks[0]},
            "mean": self.mean,
            "spread": self.spread,
            "calibration": self.calibration,
        }

    def probabilities(self, features: Features, is_member: Mask) -> Floats:
        """Make a table of candidates by lists: the chance that the fix touches each, and 0 outside the list."""
        inputs = calibration_inputs(np.where(is_member, self.logits(features), -np.inf).T)
        chances: Floats = is_member / (1 + np.exp(-np.vecdot(inputs, self.calibration[:, None]).T))
        return chances

    def logits(self, features: Features, is_real: Mask | None = None) -> Floats:
        inputs = inputs_of(features, self.names, is_real)
        inputs = inputs._replace(signals=(inputs.signals - self.mean) / self.spread)
        logits: Floats = np.mean([network.logits(np, each, inputs) for each in self.networks], 0, np.float64)
        return logits


def inputs_of(features: Features, names: Names, is_real: Mask | None = None) -> network.Inputs:
    """Each signal twice: by its size, and against the best candidate's, which carries over between projects.

    The features may hold several shortlists as the rows of a table. `is_real` is false where a row repeats a
    candidate to fill up.
    """
    raw, facts, table = (_stacked(getattr(features, part), listed) for part, listed in names._asdict().items())
    signals = np.concatenate([np.log1p(raw), raw / np.maximum(raw.max(axis=-2, keepdims=True), 1e-6)], axis=-1)
    is_lead = (np.arange(raw.shape[-2]) < LEADS) & (True if is_real is None else is_real)
    leads = np.divide(is_lead, is_lead.sum(axis=-1, keepdims=True), dtype=np.float32)[..., None]
    is_word = np.ones((len(facts), 1), np.float32)
    return network.Inputs(signals, np.broadcast_to(facts, raw.shape[:-2] + facts.shape), table, leads, is_word)


def _stacked(signals: Signals, names: list[str]) -> Floats:
    """Without names, one layer of zeros: an ablation may leave a whole part out."""
    layers = [signals[name] for name in names] or [np.zeros_like(next(iter(signals.values())))]
    return np.ascontiguousarray(np.moveaxis(np.array(layers, np.float32), 0, -1))


def calibration_inputs(logits: Floats) -> Floats:
    """Give a candidate's share, beside "none of these", and the leader's. A fix can touch several."""
    shares = 0.99 * softmax(np.concatenate([logits, np.zeros_like(logits[..., :1])], axis=-1))[..., :-1] + 1e-12
    odds = np.log(shares) - np.log1p(-shares)
    leader = np.broadcast_to(odds.max(axis=-1, keepdims=True), odds.shape)
    return np.stack([odds, np.log(shares), leader, np.ones_like(odds)], axis=-1)
