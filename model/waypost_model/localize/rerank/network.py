"""One network of a ranker. It is written once, for NumPy when serving and for `keras.ops` when fitting.

Each key word is weighed in each candidate, beside how usual that word is among the leading candidates. A gate, which
has learned what kind of word matters, sums the words. Two layers read that sum with the candidate's signals.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import NamedTuple

from waypost_model.arrays import Array

WORD_WIDTH = 24
GATE_WIDTH = 32
WIDTHS = (64, 32)

Weights = Mapping[str, Array]


class Inputs(NamedTuple):
    """For one report, or with a further first axis for a batch."""

    signals: Array
    """candidates x features"""
    word_facts: Array
    """words x facts"""
    word_signals: Array
    """candidates x words x signals"""
    leads: Array
    """candidates x 1: equal shares for the leading candidates, and 0 for the rest"""
    is_word: Array
    """words x 1: 0 for padding"""


def shapes(inputs: Inputs, lists: int) -> dict[str, tuple[int, ...]]:
    features, facts, channels = (part.shape[-1] for part in inputs[:3])
    first, second = WIDTHS
    return {
        "described": (facts + channels, GATE_WIDTH), "described_bias": (GATE_WIDTH,),
        "gate": (GATE_WIDTH, WORD_WIDTH), "kind": (GATE_WIDTH, WORD_WIDTH), "cell": (channels, WORD_WIDTH),
        "mix": (WORD_WIDTH, WORD_WIDTH), "mix_bias": (WORD_WIDTH,),
        "first": (features + 2 * WORD_WIDTH, first), "first_bias": (first,),
        "second": (first, second), "second_bias": (second,), "last": (second, lists),
    }  # fmt: skip


def logits(ops: ModuleType, weights: Weights, inputs: Inputs) -> Array:
    """Make a table of candidates by lists. A logit of 0 is that of "none of these"."""

    def times(values: Array, name: str) -> Array:
        flat = ops.reshape(values, (-1, values.shape[-1])) @ weights[name]
        product: Array = ops.reshape(flat, (*values.shape[:-1], flat.shape[-1]))
        return product

    def layer(values: Array, name: str) -> Array:
        active: Array = ops.maximum(times(values, name) + weights[f"{name}_bias"], 0.0)
        return active

    usual = ops.sum(inputs.word_signals * inputs.leads[..., None], axis=-3)
    described = layer(ops.concatenate([inputs.word_facts, usual], axis=-1), "described")[..., None, :, :]
    gates = ops.logaddexp(times(described, "gate"), 0.0) * inputs.is_word[..., None, :, :]
    cells = ops.maximum(times(inputs.word_signals, "cell") + times(described, "kind"), 0.0)
    words = ops.sum((cells + layer(cells, "mix")) * gates, axis=-2) / ops.sqrt(1 + ops.sum(gates, axis=-2))
    beyond_leads = words - ops.sum(words * inputs.leads, axis=-2, keepdims=True)
    hidden = layer(ops.concatenate([inputs.signals, beyond_leads, words / 4], axis=-1), "first")
    return times(layer(hidden, "second"), "last")
