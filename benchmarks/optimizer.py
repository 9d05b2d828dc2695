"""Adam, for the two fits that are a single matrix and need no framework."""

import numpy as np

from waypost_model.arrays import Floats, Ints

_MOMENTUM, _SQUARE_MOMENTUM, _EPSILON = 0.9, 0.999, 1e-9


class Adam:
    """It updates `weights` in place, and only the rows that it is given."""

    def __init__(self, weights: Floats) -> None:
        self._weights, self._steps = weights, 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Floats, rate: float, rows: Ints | slice = slice(None)) -> None:
        self._steps += 1
        mean = self._mean[rows] = _MOMENTUM * self._mean[rows] + (1 - _MOMENTUM) * gradient
        square = self._square[rows] = _SQUARE_MOMENTUM * self._square[rows] + (1 - _SQUARE_MOMENTUM) * gradient**2
        rate *= (1 - _SQUARE_MOMENTUM**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        self._weights[rows] -= rate * mean / (np.sqrt(square) + _EPSILON)
