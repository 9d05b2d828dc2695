"""Pairs of small non-negative integers. Each is packed into one 64-bit number, so that grouping them is one sort."""

import numpy as np

from waypost_model.arrays import Array, Ints

_LOW_BITS = 32


def count_pairs(firsts: Array, seconds: Array) -> tuple[Ints, Ints, Ints]:
    """Return the distinct pairs in order, as their firsts and their seconds, and how often each occurs."""
    distinct, counts = np.unique(_packed(firsts, seconds), return_counts=True)
    return *_unpacked(distinct), counts


def number_pairs(firsts: Array, seconds: Array) -> tuple[Ints, Ints, Ints]:
    """Return the distinct pairs in order, and for each given pair its position among them."""
    distinct, positions = np.unique(_packed(firsts, seconds), return_inverse=True)
    return *_unpacked(distinct), positions


def occurrences_among(firsts: Array, seconds: Array, all_firsts: Array, all_seconds: Array) -> Ints:
    """Count how often each of some pairs occurs among others."""
    wanted, ordered = _packed(firsts, seconds), np.sort(_packed(all_firsts, all_seconds))
    return ordered.searchsorted(wanted, "right") - ordered.searchsorted(wanted)


def stable_order(values: Ints) -> Ints:
    """Do what a stable `argsort` does, in a third of its time."""
    return _unpacked(np.sort(_packed(values, np.arange(len(values)))))[1]


def _packed(firsts: Array, seconds: Array) -> Ints:
    packed: Ints = firsts.astype(np.int64, copy=False) << _LOW_BITS | seconds
    return packed


def _unpacked(packed: Ints) -> tuple[Ints, Ints]:
    return packed >> _LOW_BITS, packed & (1 << _LOW_BITS) - 1
