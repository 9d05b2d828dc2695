"""Step 3: measure the evidence about each file. A module is a group of signals, and a signal is zero or more."""

from waypost_model.arrays import Array, Ints

Signals = dict[str, Array]


def chosen(signals: Signals, places: Ints) -> Signals:
    return {name: values.take(places, axis=0) for name, values in signals.items()}
