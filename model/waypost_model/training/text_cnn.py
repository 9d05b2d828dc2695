"""The CNN of both DeepLoc variants: one convolution per height, batch normalization, ReLU, max over time."""

from collections.abc import Sequence

import numpy as np

from waypost_model.arrays import Array, Floats, Ints
from waypost_model.training.framework import keras, tf


def packed(texts: Sequence[Array], gap: int) -> tuple[Floats, Ints, Ints]:
    """Texts end to end with `gap` rows of zeros after each, which costs far less than padding to the longest.

    Also, the places of the real rows, and the text that each belongs to. An empty text counts as one zero row.
    """
    sizes = np.array([max(len(text), 1) for text in texts])
    starts = np.cumsum(sizes + gap) - sizes - gap
    rows = np.zeros((int((sizes + gap).sum()), texts[0].shape[1]), np.float32)
    for start, text in zip(starts, texts, strict=True):
        rows[start : start + len(text)] = text
    owners = np.repeat(np.arange(len(texts)), sizes)
    return rows, np.arange(len(owners)) + gap * owners, owners


class TextEncoder(keras.layers.Layer):  # type: ignore[misc]
    def __init__(self, dimensions: int, heights: Sequence[int], filters: int) -> None:
        super().__init__()
        self.heights = tuple(heights)
        self.convolutions = [keras.layers.Conv1D(filters, height, use_bias=False) for height in heights]
        self.normalizations = [keras.layers.BatchNormalization(momentum=0.9) for _ in heights]
        for convolution, normalization in zip(self.convolutions, self.normalizations, strict=True):
            convolution.build((None, None, dimensions))
            normalization.build((None, filters))
        self.built = True

    def call(self, rows: Array, places: Array, owners: Array, training: bool = False) -> Array:
        pooled = []
        for convolve, normalize in zip(self.convolutions, self.normalizations, strict=True):
            # Normalizing after the maximum rather than before it is far less work.
            highest = tf.math.segment_max(tf.gather(convolve(rows[None])[0], places), owners)
            pooled.append(tf.nn.relu(normalize(highest, training=training)))
        features: Array = tf.concat(pooled, axis=1)
        return features
