"""A ranker's examples, padded to one size and drawn in batches."""

from collections.abc import Sequence

import numpy as np

from waypost_model.arrays import Array, Floats
from waypost_model.localize.rerank.network import Inputs
from waypost_model.localize.rerank.ranker import Names, inputs_of
from waypost_model.localize.retrieve.term_matches import KEY_WORDS
from waypost_model.localize.signals.candidates import CANDIDATES
from waypost_model.training.examples import Example

BATCH = 32
HEAD, TAIL = 28, 16
"""A step reads the leading candidates, and a sample that stands for the rest."""
SIGNAL_DROPOUT = 0.15
WORD_DROPOUT = 0.1

_PADDED = (CANDIDATES,), (KEY_WORDS,), (CANDIDATES, KEY_WORDS), (CANDIDATES,), (KEY_WORDS,)  # in the order of `Inputs`


class Batches:
    def __init__(self, examples: Sequence[Example], names: Names, generator: np.random.Generator) -> None:
        examples = [example for example in examples if example.is_fixed.any()]
        count, sample = len(examples), inputs_of(examples[0].features, names)
        shapes = ((count, *padded, part.shape[-1]) for padded, part in zip(_PADDED, sample, strict=True))
        self.inputs = Inputs(*(np.zeros(shape, np.float16) for shape in shapes))
        self._labels = np.full((count, CANDIDATES), -1, np.int32)
        for number, example in enumerate(examples):
            self._labels[number, : len(example.is_fixed)] = example.is_fixed
            for whole, part in zip(self.inputs, inputs_of(example.features, names), strict=True):
                whole[number][tuple(slice(size) for size in part.shape)] = part
        self.in_an_epoch = count // BATCH
        self._chances, self._generator = _fair_chances(examples), generator

    def scale(self) -> tuple[Floats, Floats]:
        """The mean and the spread of each feature."""
        sample = self.inputs.signals[::7][self._labels[::7] >= 0].astype(np.float64)
        return sample.mean(axis=0).astype(np.float32), (sample.std(axis=0) + 0.1).astype(np.float32)

    def draw(self, mean: Floats, spread: Floats) -> tuple[Inputs, Array, Array]:
        """Inputs, labels, and the log of how many candidates each one stands for."""
        generator, inputs = self._generator, self.inputs
        chosen = generator.choice(len(self._labels), BATCH, p=self._chances)
        precedence = generator.random((BATCH, CANDIDATES)) - (self._labels[chosen] > 0)
        precedence[:, :HEAD] = -2
        read = np.argsort(precedence, axis=1, kind="stable")[:, : HEAD + TAIL]
        cells = chosen[:, None], read
        kept = (generator.random((BATCH, 1, len(mean)), np.float32) > SIGNAL_DROPOUT) / np.float32(1 - SIGNAL_DROPOUT)
        signals = (inputs.signals[cells] - mean) * (kept / spread)
        is_word = inputs.is_word[chosen] * (generator.random((BATCH, KEY_WORDS, 1)) > WORD_DROPOUT)
        batch = Inputs(signals, inputs.word_facts[chosen], inputs.word_signals[cells], inputs.leads[cells], is_word)
        is_sampled = (read >= HEAD) & (self._labels[cells] == 0)
        return batch, self._labels[cells], is_sampled * np.log(np.float32((CANDIDATES - HEAD) / TAIL))


def _fair_chances(examples: Sequence[Example]) -> Floats:
    """Large projects are drawn somewhat less often than their size would have it."""
    _, project, sizes = np.unique([e.project for e in examples], return_inverse=True, return_counts=True)
    chances: Floats = sizes[project] ** -0.4
    chances /= chances.sum()
    return chances
