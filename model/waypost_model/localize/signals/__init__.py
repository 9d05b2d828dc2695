"""Named evidence about each file. A module is a group of signals; a signal is zero or more."""

from waypost_model.arrays import Array

Signals = dict[str, Array]
